import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import * as Y from 'yjs';
import { QUOTE_LENGTH } from '../../src/common/comments/limits.ts';
import { schema } from '../../src/common/documents/schema.ts';
import { contentOf, toShared } from '../../src/common/documents/shared-tree.ts';
import { EditedTexts } from '../../src/server/comments/anchors/edited-texts.ts';
import { locatePassage } from '../../src/server/comments/anchors/locate.ts';
import { rebase } from '../../src/server/comments/anchors/rebase.ts';
import { snapshotsOfEdit } from '../../src/server/comments/anchors/snapshot.ts';
import { marked, moveBlock, paragraph, replaceBlock, write } from './writer.ts';

function documentOf(...paragraphs: string[]) {
  const doc = new Y.Doc();
  contentOf(doc).insert(0, paragraphs.map(paragraph).map(toShared));
  return doc;
}

/** A browser's document, and a server's copy that keeps one passage's anchors. */
function commented(paragraphs: string[], quote: string, occurrence?: number) {
  const browser = documentOf(...paragraphs);
  const server = new Y.Doc();
  contentOf(server);
  Y.applyUpdate(server, Y.encodeStateAsUpdate(browser));
  const unsent = [];
  browser.on('update', (update) => unsent.push(update));
  const history = new Y.UndoManager(contentOf(browser), { captureTimeout: 0 });
  let { anchors } = locatePassage(server, { quote, occurrence });
  let looks = 0;
  server.on('afterTransaction', (transaction) => {
    const { snapshots } = snapshotsOfEdit(transaction);
    looks += snapshots.length;
    const edit = new EditedTexts(snapshots);
    anchors = JSON.parse(JSON.stringify(anchors.flatMap((anchor) => rebase(anchor, edit))));
  });
  const shown = () =>
    marked(
      server,
      anchors.flatMap(({ at }) => at ?? []),
    );
  const after = (step) => {
    step();
    Y.applyUpdate(server, Y.mergeUpdates(unsent.splice(0)));
    return shown();
  };
  return {
    history,
    shown,
    looks: () => looks,
    /** The changes reach the server as one update. */
    edit: (...changes) => after(() => changes.map((change) => write(browser, change))),
    undo: () => after(() => history.undo()),
  };
}

const cut = (text) => (tr, at) => tr.delete(at(text), at(text) + text.length);

describe('an anchor', () => {
  test('follows a split before it, whichever half the editor keeps, and a join', () => {
    const short = commented(['Warm the cache'], 'cache');
    expect(short.edit((tr, at) => tr.split(at('the')))).toEqual(['the [cache]']);
    expect(short.edit((tr, at) => tr.join(at('the') - 1))).toEqual(['Warm the [cache]']);
    const long = commented(['Before anything else, warm the cache', 'Flush the cache'], 'cache', 1);
    expect(long.edit((tr, at) => tr.split(at('the cache')))).toEqual(['the [cache]']);
  });

  test('keeps to its own of two equal words when a split takes both along', () => {
    const { edit } = commented(['First of all, one cache and one cache'], 'cache', 2);
    expect(edit((tr, at) => tr.split(at('one')))).toEqual(['one cache and one [cache]']);
  });

  test('covers both halves of a split inside it', () => {
    const { edit } = commented(['Please warm the cache today'], 'warm the cache');
    expect(edit((tr, at) => tr.split(at('cache')))).toEqual(['Please [warm the ]', '[cache] today']);
  });

  test('takes in typing inside it and not beside it, without being looked at', () => {
    const { edit, looks } = commented(['Warm the cache'], 'the cache');
    edit((tr, at) => tr.insertText('X', at('cache')));
    edit((tr, at) => tr.insertText('!', at('cache') + 5));
    expect(edit((tr, at) => tr.insertText('>', at('the')))).toEqual(['Warm >[the Xcache]!']);
    expect(looks()).toBe(0);
  });

  test('follows a moved block, past one that ends in the same words', () => {
    const { edit } = commented(['Warm the cache', 'Flush the cache', 'Done'], 'cache', 1);
    expect(edit((tr) => moveBlock(tr, 0, 1))).toEqual(['Warm the [cache]']);
    expect(edit((tr) => moveBlock(tr, 1, 2))).toEqual(['Warm the [cache]']);
  });

  test('follows an edit inside it and a split, when they arrive as one', () => {
    const { edit } = commented(['Before anything else, warm the cache'], 'the cache');
    const typing = (tr, at) => tr.insertText('big ', at('cache'));
    expect(edit(typing, (tr, at) => tr.split(at('warm')))).toEqual(['warm [the big cache]']);
  });

  test('follows a change of block type, and a rewording that keeps the passage', () => {
    const { edit } = commented(['Warm the cache first'], 'cache');
    expect(edit((tr) => tr.setBlockType(1, 1, schema.nodes.heading))).toEqual(['Warm the [cache] first']);
    expect(edit((tr) => replaceBlock(tr, 0, 'A cold cache is slow'))).toEqual(['A cold [cache] is slow']);
  });

  test.each([
    ['two equal candidates', ['A cache here.', 'A cache there.']],
    ['another word that ends alike', ['Warm the store']],
    ['a longer word', ['Nothing is cached.']],
    ['an equal word that was there already', ['Gone.']],
  ])('is orphaned, not guessed, with %s, and returns on undo', (_, replacement) => {
    const { edit, undo } = commented(['Warm the cache', 'Another cache'], 'cache', 1);
    expect(edit((tr) => replaceBlock(tr, 0, ...replacement))).toEqual([]);
    expect(undo()).toEqual(['Warm the [cache]']);
  });

  test('returns whole after it was deleted letter by letter', () => {
    const { edit, undo, history } = commented(['Warm the cache now'], 'cache');
    history.captureTimeout = Infinity;
    for (const left of ['cache', 'cach', 'cac', 'ca', 'c'])
      edit((tr, at) => tr.delete(at(`${left} `) + left.length - 1, at(`${left} `) + left.length));
    expect(undo()).toEqual(['Warm the [cache] now']);
  });

  test('shrinks with a deletion, and grows back on undo', () => {
    const { edit, undo } = commented(['Warm the cache now'], 'the cache');
    expect(edit(cut('the '))).toEqual(['Warm [cache] now']);
    expect(undo()).toEqual(['Warm [the cache] now']);
  });

  test('returns when its paragraph is cut and pasted, but not for other text with its words', () => {
    const { edit } = commented(['Warm the cache', 'Done'], 'cache');
    edit((tr) => replaceBlock(tr, 0));
    expect(edit((tr) => tr.insert(0, paragraph('Some other cache')))).toEqual([]);
    expect(edit((tr) => tr.insert(tr.doc.content.size, paragraph('Warm the cache')))).toEqual([
      'Warm the [cache]',
    ]);
  });

  test('never lands on an equal word of another block, however blocks are moved and split (seeded)', () => {
    const step = fc.tuple(fc.constantFrom('split', 'move', 'remove', 'retype'), fc.nat(), fc.nat());
    const ends = { placed: 0, orphaned: 0 };
    const property = fc.property(fc.array(step, { maxLength: 12, size: 'max' }), (steps) => {
      const { edit } = commented(
        ['Warm our cache', 'Flush your cache', 'Warm a cache', 'cache', 'End'],
        'cache',
        1,
      );
      for (const [kind, a, b] of steps) {
        const shown = edit((tr) => {
          const count = tr.doc.childCount;
          const start = tr.doc.resolve(0).posAtIndex(a % count) + 1;
          const space = tr.doc.child(a % count).textContent.search(/ \w+ /);
          if (kind === 'split' && space > 0) tr.split(start + space + 1);
          if (kind === 'move') moveBlock(tr, a % count, b % count);
          if (kind === 'remove' && count > 1) replaceBlock(tr, a % count);
          if (kind === 'retype')
            tr.setBlockType(start, start, b % 2 ? schema.nodes.heading : schema.nodes.paragraph);
        });
        expect([[], ['Warm our [cache]'], ['our [cache]']]).toContainEqual(shown);
        ends[shown.length ? 'placed' : 'orphaned'] += 1;
      }
    });
    fc.assert(property, { seed: 7, numRuns: Number(process.env.RUNS ?? 200) });
    expect(Math.min(ends.placed, ends.orphaned)).toBeGreaterThan(50);
  });

  test('stays on its word through any edits that spare the word (seeded)', () => {
    const step = fc.tuple(
      fc.constantFrom('type', 'delete', 'split', 'join', 'move', 'retype'),
      fc.nat(),
      fc.nat(),
    );
    let moves = 0;
    const property = fc.property(fc.array(step, { maxLength: 25, size: 'max' }), (steps) => {
      const { edit } = commented(
        ['One 😀 two', 'Warm the CACHE at dawn', 'Flush the store at dawn', 'End'],
        'CACHE',
      );
      for (const [kind, a, b] of steps) {
        const shown = edit((tr, at) => {
          const word = at('CACHE');
          const places = [];
          tr.doc.forEach((block, start) => {
            for (const { index } of `${block.textContent}.`.matchAll(/./gu)) places.push(start + 1 + index);
          });
          const spared = places.filter((place) => place <= word || place >= word + 5);
          const [from, to] = [spared[a % spared.length], spared[b % spared.length]].sort((x, y) => x - y);
          const count = tr.doc.childCount;
          if (kind === 'type') tr.insertText(['x', ' the ', '😀', 'at dawn'][b % 4], from);
          if (kind === 'delete' && (to <= word || from >= word + 5)) tr.delete(from, to);
          if (kind === 'split') tr.split(from);
          if (kind === 'join' && tr.doc.resolve(from).index(0) > 0) tr.join(tr.doc.resolve(from).before());
          if (kind === 'move') moveBlock(tr, a % count, b % count);
          if (kind === 'retype')
            tr.setBlockType(from, from, b % 2 ? schema.nodes.heading : schema.nodes.paragraph);
          if (tr.docChanged && kind !== 'type') moves += 1;
        });
        expect(shown).toEqual([expect.stringContaining('[CACHE]')]);
      }
    });
    fc.assert(property, { seed: 5, numRuns: Number(process.env.RUNS ?? 200) });
    expect(moves).toBeGreaterThan(300);
  });
});

describe('a locator', () => {
  const shown = (doc, locator) =>
    marked(
      doc,
      locatePassage(doc, locator).anchors.map(({ at }) => at),
    );

  test('finds a quote across paragraphs, whatever its white space', () => {
    const doc = documentOf('Intro   text', 'Warm  the cache', 'Then ship');
    expect(shown(doc, { quote: 'the cache\r\n\r\nThen' })).toEqual(['Warm  [the cache]', '[Then] ship']);
  });

  test('is refused if it is missing, ambiguous or too large, with the cause', () => {
    const doc = documentOf('a cache', 'a cache', 'x'.repeat(30_000));
    expect(() => shown(doc, { quote: 'store' })).toThrow('not in the document');
    expect(() => shown(doc, { quote: 'cache' })).toThrow('2 times');
    expect(() => shown(doc, { quote: 'cache', occurrence: 3 })).toThrow('2 times');
    const { first } = locatePassage(doc, { quote: 'x', occurrence: 1 }).anchors[0].at;
    const last = { ...first, clock: first.clock + 29_999 };
    expect(() => shown(doc, { range: { first, last } })).toThrow('at most 20,000 characters');
    expect(() => shown(doc, { range: { first: last, last: first } })).toThrow('no longer where it was');
    expect(() => shown(doc, { range: { first, last: { client: 1, clock: 9 } } })).toThrow(
      'no longer where it was',
    );
  });

  test('finds a passage that moved while the comment was being written', () => {
    const doc = documentOf('Before all else, warm the cache');
    const range = locatePassage(doc, { quote: 'cache' }).anchors[0].at;
    write(doc, (tr, at) => tr.split(at('the')));
    expect(shown(doc, { range, quote: 'cache' })).toEqual(['the [cache]']);
  });

  test.each(['😀', '👩‍👩‍👧'])('never cuts %s, at the cap of a quote or the end of a range', (emoji) => {
    const lead = 'a'.repeat(QUOTE_LENGTH - 1);
    const doc = documentOf(`${lead}${emoji} and more`);
    const { quote, anchors } = locatePassage(doc, { quote: `${lead}${emoji} and` });
    expect(quote).toBe(`${lead}…`);
    const { first } = anchors[0].at;
    const half = { ...first, clock: first.clock + lead.length };
    expect(locatePassage(doc, { range: { first: half, last: half } }).quote).toBe([...emoji][0]);
  });
});
