import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import * as Y from 'yjs';
import { newId } from '../../src/common/ids.ts';
import { inspectNotebook } from '../../src/common/notebooks/inspect.ts';
import {
  addCell,
  cellIds,
  cellsOf,
  deleteCell,
  moveCell,
  readCell,
  readCells,
  sourceOf,
  updateCell,
} from '../../src/common/notebooks/model.ts';

function copyOf(doc) {
  const copy = new Y.Doc();
  Y.applyUpdate(copy, Y.encodeStateAsUpdate(doc));
  return copy;
}

/** Gives the server what a peer has, as a room would. */
function send(peer, server) {
  const update = Y.encodeStateAsUpdate(peer, Y.encodeStateVector(server));
  let applied: Y.Transaction;
  server.once('afterTransaction', (transaction) => {
    applied = transaction;
  });
  Y.applyUpdate(server, update);
  inspectNotebook(server, applied);
}

function sync(peer, server) {
  send(peer, server);
  Y.applyUpdate(peer, Y.encodeStateAsUpdate(server, Y.encodeStateVector(peer)));
}

function notebook(...sources) {
  const doc = new Y.Doc();
  return { doc, ids: sources.map((source) => addCell(doc, { source })) };
}

const sources = (doc) => readCells(doc).map((cell) => cell.source);

describe('one editor', () => {
  test('a new cell is SQL on DuckDB, limited to 100,000 rows', () => {
    const { doc, ids } = notebook('select 1');
    expect(readCells(doc)).toEqual([
      {
        id: ids[0],
        kind: 'sql',
        source: 'select 1',
        name: null,
        connectorId: null,
        rowLimit: 100_000,
        chart: null,
        pivot: null,
        view: 'table',
        hideSource: false,
        hideOutput: false,
      },
    ]);
  });

  test('line ends are stored as \\n', () => {
    expect(sources(notebook('a\r\nb\rc').doc)).toEqual(['a\nb\nc']);
  });

  test('adding and moving act as they do on a list', () => {
    const step = fc.record({ from: fc.option(fc.nat(), { freq: 2 }), to: fc.nat() });
    fc.assert(
      fc.property(fc.array(step, { maxLength: 60, size: 'max' }), (steps) => {
        const doc = new Y.Doc();
        const list = [];
        for (const { from, to } of steps) {
          const [moved] = from === null ? [] : list.splice(from % list.length, 1);
          const index = to % (list.length + 1);
          if (moved) moveCell(doc, moved, index);
          list.splice(index, 0, moved ?? addCell(doc, {}, index));
        }
        expect(cellIds(doc)).toEqual(list);
      }),
      { seed: 1, numRuns: 50 },
    );
  });

  test('a cell can be put next to two whose positions are equal', () => {
    const { doc, ids } = notebook('a', 'b', 'c');
    cellsOf(doc).get(ids[1]).set('position', cellsOf(doc).get(ids[0]).get('position'));
    addCell(doc, { source: 'new' }, 1);
    expect(sources(doc).slice(2)).toEqual(['new', 'c']);
  });
});

describe('several editors', () => {
  test('a cell moved by two and typed in by a third appears once, with the typing', () => {
    const { doc: server, ids } = notebook('a', 'b', 'c');
    const peers = [copyOf(server), copyOf(server), copyOf(server)];
    moveCell(peers[0], ids[1], 0);
    moveCell(peers[1], ids[1], 2);
    sourceOf(cellsOf(peers[2]).get(ids[1])).insert(1, ' typed');
    for (const peer of peers) send(peer, server);
    expect(sources(server).sort()).toEqual(['a', 'b typed', 'c']);
  });

  test('replacing a text keeps what another typed in its unchanged part', () => {
    const { doc: server, ids } = notebook('select 1 from t');
    const peer = copyOf(server);
    updateCell(server, ids[0], { source: 'select 2 from t' });
    sourceOf(cellsOf(peer).get(ids[0])).insert(15, ' where ok');
    send(peer, server);
    expect(sources(server)).toEqual(['select 2 from t where ok']);
  });

  test('the second cell to take a name is renamed', () => {
    const { doc: server, ids } = notebook('a', 'b');
    const [first, second] = [copyOf(server), copyOf(server)];
    updateCell(first, ids[1], { name: 'sales' });
    updateCell(second, ids[0], { name: 'Sales' });
    send(first, server);
    send(second, server);
    expect(readCells(server).map((cell) => cell.name)).toEqual(['Sales_2', 'sales']);
  });

  test('any mix of edits converges, with nothing refused, lost or doubled', () => {
    const action = fc.constantFrom('add', 'add', 'move', 'move', 'type', 'type', 'name', 'delete', 'sync');
    const step = fc.record({ action, peer: fc.nat(2), cell: fc.nat(), place: fc.nat() });
    let typedInAll = 0;
    fc.assert(
      fc.property(fc.array(step, { maxLength: 80, size: 'max' }), (steps) => {
        const { doc: server, ids } = notebook('', '');
        const peers = [copyOf(server), copyOf(server), copyOf(server)];
        const alive = new Map(ids.map((id) => [id, 0]));
        for (const { action, peer, cell, place } of steps) {
          const doc = peers[peer];
          const visible = cellIds(doc);
          const id = visible[cell % visible.length];
          if (action === 'sync') sync(doc, server);
          else if (action === 'add' || !id) alive.set(addCell(doc, {}, place % (visible.length + 1)), 0);
          else if (action === 'move') moveCell(doc, id, place % visible.length);
          else if (action === 'name') updateCell(doc, id, { name: ['a', 'A', 'a_2'][place % 3] });
          else if (action === 'delete') {
            deleteCell(doc, id);
            alive.delete(id);
          } else {
            sourceOf(cellsOf(doc).get(id)).insert(0, 'x');
            if (alive.has(id)) alive.set(id, alive.get(id) + 1);
          }
        }
        for (const peer of [...peers, ...peers]) sync(peer, server);

        for (const peer of peers) expect(readCells(peer)).toEqual(readCells(server));
        expect(cellIds(server).sort()).toEqual([...alive.keys()].sort());
        for (const [id, typed] of alive) {
          expect(readCell(server, id).source).toBe('x'.repeat(typed));
          typedInAll += typed;
        }
        const names = readCells(server).flatMap((cell) => cell.name?.toLowerCase() ?? []);
        expect(new Set(names).size).toBe(names.length);
      }),
      { seed: 2, numRuns: 100 },
    );
    expect(typedInAll).toBeGreaterThan(300);
  });
});

describe('an update that no editor would make', () => {
  test.each([
    ['another root', (_, doc) => doc.getText('other').insert(0, 'x'), /nothing but cells/],
    ['a cell that is a number', (_, doc) => cellsOf(doc).set(newId(), 1), /map of fields/],
    ['a bad id', (_, doc) => addCell(doc, { id: 'one' }), /valid id/],
    ['a text that is a string', (fields) => fields.set('source', 'x'), /must have a text/],
    ['an embed', (fields) => sourceOf(fields).insertEmbed(0, { a: 1 }), /plain text/],
    ['formatting', (fields) => sourceOf(fields).format(0, 1, { bold: true }), /plain text/],
    ['a carriage return', (fields) => sourceOf(fields).insert(0, '\r'), /line end/],
    ['too much text', (fields) => sourceOf(fields).insert(0, 'x'.repeat(1_000_000)), /at most 1,000,000/],
    ['no position', (fields) => fields.delete('position'), /position/],
    ['a bad position', (fields) => fields.set('position', 'a10'), /position/],
    ['an unknown kind', (fields) => fields.set('kind', 'cobol'), /kind/],
    ['an unknown field', (fields) => fields.set('result', 1), /result/],
    ['an undefined field', (fields) => fields.set('kind', undefined), /must have values/],
    ['a bad name', (fields) => fields.set('name', 'a"b'), /name: must start with a letter/],
    ['a bad chart', (fields) => fields.set('chart', { type: 'bar', y: [] }), /chart\.y/],
  ])('is refused: %s', (_, edit, message) => {
    const { doc: server, ids } = notebook('select 1');
    const peer = copyOf(server);
    edit(cellsOf(peer).get(ids[0]), peer);
    expect(() => send(peer, server)).toThrow(message);
  });

  test('is looked for only in the cells that changed', () => {
    const { doc: server, ids } = notebook('a', 'b');
    cellsOf(server).get(ids[0]).set('kind', 'unchecked');
    const peer = copyOf(server);
    updateCell(peer, ids[1], { source: 'changed' });
    send(peer, server);
    expect(sources(server)).toEqual(['a', 'changed']);
  });
});
