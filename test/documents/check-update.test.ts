import { describe, expect, test } from 'vitest';
import * as Y from 'yjs';
import { checkUpdate } from '../../src/common/documents/check-update.ts';
import { importMarkdown } from '../../src/common/documents/markdown/import.ts';
import { repair } from '../../src/common/documents/repair.ts';
import { schema } from '../../src/common/documents/schema.ts';
import { contentOf, readBlocks } from '../../src/common/documents/shared-tree.ts';
import { finish } from '../../src/common/documents/steps.ts';
import { canonical, copyOf, edit, find, remove } from './drafts.ts';

/** Has each writer change a copy of the same document, then merges and inspects their updates in turn. */
function merge(markdown, ...writers) {
  const { doc } = finish(importMarkdown(markdown));
  const updates = writers.map((write) => {
    const copy = copyOf(doc);
    write(copy);
    return Y.encodeStateAsUpdate(copy, Y.encodeStateVector(doc));
  });
  for (const update of updates) {
    const applied = doc.transact((transaction) => {
      Y.applyUpdate(doc, update);
      return transaction;
    });
    checkUpdate(doc, applied);
    repair(doc, applied);
  }
  const blocks = readBlocks(doc);
  schema.topNodeType.create(null, blocks).check();
  return blocks;
}

const editing = (change) => (doc) => edit(doc, change);
const block = (doc, index = 0) => contentOf(doc).get(index);
const text = (doc, index = 0) => block(doc, index).get(0);

function nestedQuotes(depth) {
  const quote = new Y.XmlElement(depth === 1 ? 'paragraph' : 'blockquote');
  if (depth > 1) quote.insert(0, [nestedQuotes(depth - 1)]);
  return quote;
}

describe('an update is refused for', () => {
  test.each([
    ['an unknown node', (doc) => contentOf(doc).push([new Y.XmlElement('iframe')]), /unknown node "iframe"/],
    ['a node out of place', (doc) => block(doc).push([new Y.XmlElement('table')]), /table inside heading/],
    ['text outside a block', (doc) => contentOf(doc).push([new Y.XmlText('a')]), /text inside doc/],
    ['an unknown attribute', (doc) => block(doc).setAttribute('onclick', 'a'), /"onclick" on heading/],
    ['a value out of range', (doc) => block(doc).setAttribute('level', 7), /"level" on heading/],
    ['an attribute that is a shared type', (doc) => block(doc).setAttribute('id', new Y.Map()), /"id"/],
    ['an unknown mark', (doc) => text(doc).format(0, 1, { blink: {} }), /unknown mark "blink"/],
    ['an unknown attribute of a mark', (doc) => text(doc).format(0, 1, { link: { target: 'a' } }), /on link/],
    ['a mark in code', (doc) => text(doc, 1).format(0, 1, { bold: {} }), /bold inside codeBlock/],
    ['an embedded object', (doc) => text(doc).insertEmbed(0, { a: 1 }), /embedded/],
    ['another shared type', (doc) => doc.getMap('source').set('text', 'forged'), /outside its text/],
    ['too much nesting', (doc) => contentOf(doc).push([nestedQuotes(41)]), /more than 40 deep/],
  ])('%s', (_, write, cause) => {
    const refusal = expect.objectContaining({ code: 'edit_refused', message: expect.stringMatching(cause) });
    expect(() => merge('# Title\n\n```\ncode\n```', write)).toThrow(refusal);
  });

  test('but not for nesting at the limit, which also exports and imports', () => {
    const blocks = merge('a', (doc) => contentOf(doc).push([nestedQuotes(40)]));
    expect(canonical(merge(canonical(blocks)))).toBe(`a\n\n${'> '.repeat(38)}>\n`);
  });
});

describe('two valid edits merge into a valid document when', () => {
  const removeItem = (word) =>
    editing((tr) => {
      const $word = tr.doc.resolve(find(tr, word));
      tr.delete($word.before(-1), $word.after(-1));
    });

  test('each removes one of the two items of a list', () => {
    expect(canonical(merge('keep\n\n> - one\n> - two', removeItem('one'), removeItem('two')))).toBe('keep\n');
  });

  test('each removes one of the only two blocks', () => {
    const blocks = merge('one\n\ntwo', editing(remove(0)), editing(remove(1)));
    expect(blocks.map((node) => node.toJSON())).toEqual([
      { type: 'paragraph', attrs: { id: expect.any(String) } },
    ]);
  });

  test('one adds a row and the other a column', () => {
    const cell = (word) =>
      schema.nodes.tableCell.create(null, schema.node('paragraph', null, schema.text(word)));
    const addRow = editing((tr) =>
      tr.insert(tr.doc.content.size - 1, schema.node('tableRow', null, cell('row'))),
    );
    const addColumn = editing((tr) => tr.insert(tr.doc.content.size - 2, cell('column')));
    const [table] = merge('| a |\n| - |', addRow, addColumn);
    expect(table.children.map((row) => row.children.map((each) => each.textContent))).toEqual([
      ['a', 'column'],
      ['row', ''],
    ]);
  });

  test('both change the type of one block, and so copy its id', () => {
    const toHeading = editing((tr) => tr.setBlockType(1, 1, schema.nodes.heading, tr.doc.firstChild.attrs));
    const ids = merge('one', toHeading, toHeading).map((node) => node.attrs.id);
    expect(new Set(ids).size).toBe(2);
  });

  test('they type emoji side by side', () => {
    const type = (emoji) => editing((tr) => tr.insertText(emoji, find(tr, '😀')));
    expect([...merge('😀', type('😁'), type('😂'))[0].textContent].sort()).toEqual(['😀', '😁', '😂']);
  });
});
