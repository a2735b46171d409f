import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import * as Y from 'yjs';
import { checkUpdate } from '../../src/common/documents/check-update.ts';
import { digestOf } from '../../src/common/documents/digest.ts';
import { importMarkdown } from '../../src/common/documents/markdown/import.ts';
import { contentOf, readBlocks } from '../../src/common/documents/shared-tree.ts';
import { finish } from '../../src/common/documents/steps.ts';
import { applyOperations, rewrite } from '../../src/server/documents/blocks/operations.ts';
import { elementsOf, listBlocks } from '../../src/server/documents/blocks/reading.ts';
import { canonical, copyOf, EVERYTHING, edit, parse, replace } from './drafts.ts';

function open(markdown) {
  const doc = copyOf(finish(importMarkdown(markdown)).doc);
  doc.on('afterTransaction', (transaction) => checkUpdate(doc, transaction));
  const blocks = listBlocks(doc).map(({ id, digest }) => ({ id, digest }));
  const texts = () => listBlocks(doc).map((block) => block.markdown);
  return { doc, blocks, texts, apply: (...operations) => applyOperations(doc, operations) };
}

/** Pins both ends of a word, as a comment does, and gives a function that reads what lies between them now. */
function anchor(doc, word) {
  const plain = (text) =>
    text
      .toDelta()
      .map((run) => run.insert)
      .join('');
  const [text] = contentOf(doc).createTreeWalker(
    (node) => node instanceof Y.XmlText && plain(node).includes(word),
  );
  const at = plain(text).indexOf(word);
  const ends = [
    Y.createRelativePositionFromTypeIndex(text, at),
    Y.createRelativePositionFromTypeIndex(text, at + word.length, -1),
  ];
  return () =>
    plain(text).slice(...ends.map((end) => Y.createAbsolutePositionFromRelativePosition(end, doc).index));
}

describe('block operations', () => {
  test('apply in order, and several after one block keep the order given', () => {
    const {
      blocks: [a, b, c],
      texts,
      apply,
    } = open('a\n\nb\n\nc\n');
    const applied = apply(
      { op: 'delete', ...b },
      { op: 'insert', after: b.id, markdown: 'one' },
      { op: 'insert', after: b.id, markdown: 'two\n\nthree' },
      { op: 'replace', ...c, markdown: '# c' },
      { op: 'move', ...a },
      { op: 'insert', before: a.id, markdown: 'four' },
    );
    expect(texts()).toEqual(['one', 'two', 'three', '# c', 'four', 'a']);
    expect(applied.map(({ change }) => change).join(' ')).toBe(
      'added added added changed added moved removed',
    );
    expect([applied[3].id, applied[5].id, applied[6].id]).toEqual([c.id, a.id, b.id]);
  });

  test('that change nothing write nothing', () => {
    const { doc, blocks, apply } = open(EVERYTHING);
    const before = Y.encodeStateAsUpdate(doc);
    const same = listBlocks(doc).map(({ id, digest, markdown }) => ({ op: 'replace', id, digest, markdown }));
    expect(apply(...same, { op: 'move', ...blocks[2], after: blocks[1].id })).toEqual([]);
    expect(rewrite(doc, parse(EVERYTHING))).toEqual([]);
    expect(Y.encodeStateAsUpdate(doc)).toEqual(before);
  });

  test.each([
    ['a paragraph', 'First warm the cache, then ship.', 'Now **warm** the cache, and then rest.'],
    ['a paragraph that is split up', 'Warm the cache.', 'A new opening.\n\nWarm the cache well.\n\nAn end.'],
    ['a list', '- one\n- the cache\n- three', '- zero\n- one\n- [x] all the cache here'],
    [
      'a table',
      '| a | b |\n|---|---|\n| x | the cache |',
      '| a | c | b |\n|---|---|---|\n| 0 | 1 | 2 |\n| x | y | a cache |',
    ],
    ['code', '```\nlet a = cache;\n```', '```js\nconst b = cache + 1;\n```'],
  ])('replace %s only where it differs, so an anchor in it holds', (_, before, markdown) => {
    const { doc, blocks, apply } = open(before);
    const anchored = anchor(doc, 'cache');
    apply({ op: 'replace', ...blocks[0], markdown });
    expect(canonical(readBlocks(doc))).toBe(canonical(parse(markdown)));
    expect(anchored()).toBe('cache');
  });

  test("keep typing that is still on its way, and its author's undo", () => {
    const { doc, blocks, texts, apply } = open('one two three\n\nother\n');
    const typist = copyOf(doc);
    const undo = new Y.UndoManager(contentOf(typist), { trackedOrigins: new Set(['keys']) });
    typist.transact(() => edit(typist, replace('two', 'two and a half')), 'keys');
    apply(
      { op: 'replace', ...blocks[0], markdown: 'ONE two THREE' },
      { op: 'move', ...blocks[1], before: blocks[0].id },
    );
    Y.applyUpdate(doc, Y.encodeStateAsUpdate(typist));
    expect(texts()).toEqual(['other', 'ONE two and a half THREE']);
    Y.applyUpdate(typist, Y.encodeStateAsUpdate(doc));
    undo.undo();
    expect(canonical(readBlocks(typist))).toBe('other\n\nONE two THREE\n');
  });

  test("use the document's definitions, and a new address reaches every link to it", () => {
    const {
      doc,
      blocks: [, definition],
      apply,
    } = open('[a][site] ![b][site]\n\n[site]: https://example.com/old\n');
    apply({ op: 'insert', markdown: '[c][site][^n]' }, { op: 'insert', markdown: '[^n]: Note' });
    apply({ op: 'replace', ...definition, markdown: '[site]: https://example.com/new' });
    expect(canonical(readBlocks(doc))).toBe(
      '[a][site] ![b][site]\n\n[site]: https://example.com/new\n\n[c][site][^n]\n\n[^n]: Note\n',
    );
  });

  test('read rules as front matter only at the top, and keep it there', () => {
    const {
      doc,
      blocks: [first],
      apply,
    } = open('Text\n');
    apply(
      { op: 'insert', markdown: '---\n\n# Part\n\n---' },
      { op: 'insert', before: first.id, markdown: '---\na: 1\n---' },
    );
    const [header, ...rest] = listBlocks(doc);
    expect([header, ...rest].map(({ type }) => type).join(' ')).toBe(
      'frontMatter paragraph horizontalRule heading horizontalRule',
    );
    expect(() => apply({ op: 'insert', before: header.id, markdown: 'x' })).toThrow(/must stay the first/);
  });

  test('leave an empty last paragraph last, and never an empty document', () => {
    const { doc, texts, apply } = open('');
    apply({ op: 'insert', markdown: 'a' }, { op: 'insert', markdown: 'b' });
    expect(texts()).toEqual(['a', 'b', '']);
    apply(...listBlocks(doc).map(({ id, digest }) => ({ op: 'delete', id, digest })));
    expect(texts()).toEqual(['']);
  });

  test.each([
    [({ id }) => ({ op: 'delete', id, digest: 'other' }), /Changed since you read it/],
    [() => ({ op: 'insert', after: 'gone', markdown: 'x' }), /Not in the document: gone/],
    [(block) => ({ op: 'replace', ...block, markdown: ' \n' }), /Operation 2 has no Markdown/],
    [(block) => ({ op: 'move', ...block, after: block.id }), /beside itself/],
    [({ id }) => ({ op: 'insert', after: id, before: id, markdown: 'x' }), /give one/],
    [() => ({ op: 'insert', markdown: '😀'.slice(0, 1) }), /half of a character/],
    [() => ({ op: 'insert', markdown: '>'.repeat(100) }), /nests/],
  ])('are all refused with one that is wrong: %#', (wrong, message) => {
    const {
      blocks: [a, b],
      texts,
      apply,
    } = open('a\n\nb\n');
    expect(() => apply({ op: 'delete', ...a }, wrong(b))).toThrow(message);
    expect(texts()).toEqual(['a', 'b']);
  });
});

describe('a rewrite', () => {
  test('keeps the blocks that it does not change, and knows a moved one', () => {
    const { doc, blocks } = open('# Plan\n\nmoves\n\nstays\n\nstays too\n\nold words here\n\n---\n');
    const [heading, , stays] = elementsOf(doc);
    const applied = rewrite(
      doc,
      parse('# Plan\n\nstays\n\nstays too\n\nbrand new\n\nnew words here\n\nmoves\n'),
    );
    expect(applied.map(({ change, id }) => [change, blocks.findIndex((block) => block.id === id)])).toEqual([
      ['added', -1],
      ['changed', 4],
      ['moved', 1],
      ['removed', 5],
    ]);
    expect(elementsOf(doc)[0]).toBe(heading);
    expect(elementsOf(doc)[1]).toBe(stays);
  });

  test('turns any text into any other, on every peer', () => {
    const parts = [
      'a',
      'b c',
      ' ',
      '**',
      '*',
      '`',
      '😀',
      '😁',
      '日本',
      '\n',
      '\n\n',
      '\n- ',
      '\n  - ',
      '\n> ',
      '\n# ',
      '[l](u)',
      '[l](v)',
      '![i](s)',
      '  \n',
      '\n\n| x | y |\n|---|--:|\n',
      '|',
    ];
    const text = fc.array(fc.constantFrom(...parts), { maxLength: 30, size: 'max' });
    fc.assert(
      fc.property(text, text, text, text, (start, old, next, end) => {
        const [before, after] = [old, next].map((middle) => ['x', ...start, ...middle, ...end].join(''));
        const { doc } = open(before);
        rewrite(doc, parse(after));
        expect(readBlocks(copyOf(doc)).map(digestOf)).toEqual(parse(after).map(digestOf));
        expect(listBlocks(doc).map(({ digest }) => digest)).toEqual(parse(after).map(digestOf));
      }),
      { seed: 20270102, numRuns: 300 },
    );
  });
});
