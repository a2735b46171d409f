import { expect, test } from 'vitest';
import { importMarkdown } from '../../src/common/documents/markdown/import.ts';
import { finish } from '../../src/common/documents/steps.ts';
import { changedBlocks } from '../../src/server/documents/blocks/changed.ts';
import { applyOperations } from '../../src/server/documents/blocks/operations.ts';
import { listBlocks } from '../../src/server/documents/blocks/reading.ts';
import { copyOf, edit, remove, replace } from './drafts.ts';

test.each([
  ['typing in a list', (doc) => edit(doc, replace('two', 'too')), [1], []],
  ['deleting a block', (doc) => edit(doc, remove(1)), [], [1]],
  ['a move', (doc, [{ id, digest }]) => applyOperations(doc, [{ op: 'move', id, digest }]), [0], []],
  ['an insertion', (doc) => applyOperations(doc, [{ op: 'insert', markdown: 'x' }]), [-1], []],
])('a room learns which blocks are reached by %s', (_, change, touched, removed) => {
  const doc = copyOf(finish(importMarkdown('one\n\n- two\n\nthree\n')).doc);
  const blocks = listBlocks(doc);
  const indexes = (ids) => [...ids].map((id) => blocks.findIndex((block) => block.id === id));
  const heard = [];
  doc.on(
    'afterTransaction',
    (transaction) => transaction.changed.size && heard.push(changedBlocks(doc, transaction)),
  );
  change(doc, blocks);
  expect(heard.map((parts) => [indexes(parts.touched), indexes(parts.removed)])).toEqual([
    [touched, removed],
  ]);
});
