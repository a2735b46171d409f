import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as Y from 'yjs';
import {
  draftsOf,
  ensureDraft,
  readDraft,
  writeChoices,
  writeText,
} from '../../src/common/decisions/drafts.ts';
import { blocksOf, findTarget, linkStateOf } from '../../src/common/decisions/links.ts';
import { checkUpdate } from '../../src/common/documents/check-update.ts';

const options = ['a', 'b', 'c'].map((label) => ({ label }));

/** A server that checks each update, and two clients that start from its state. */
function room() {
  const server = new Y.Doc();
  ensureDraft(server, 'q');
  server.on('afterTransaction', (transaction) => checkUpdate(server, transaction));
  const send = (from, to) => Y.applyUpdate(to, Y.encodeStateAsUpdate(from, Y.encodeStateVector(to)));
  const clients = [new Y.Doc(), new Y.Doc()];
  const sync = () => {
    for (const client of clients) send(client, server);
    for (const client of clients) send(server, client);
  };
  sync();
  return { server, clients, sync };
}

test('drafts written at once converge on a valid answer with whole characters', () => {
  const step = fc.record({
    who: fc.nat(1),
    choices: fc.subarray(['a', 'b', 'c']),
    text: fc.string({ unit: fc.constantFrom('😀', '😁', 'x', '\n'), maxLength: 4 }),
    syncs: fc.boolean(),
  });
  fc.assert(
    fc.property(fc.constantFrom('single', 'multiple'), fc.array(step, { minLength: 2 }), (kind, steps) => {
      const question = { id: 'q', kind, options };
      const { server, clients, sync } = room();
      for (const { who, choices, text, syncs } of steps) {
        const chosen = kind === 'single' ? choices.slice(-1) : choices;
        writeChoices(clients[who], question, chosen);
        writeText(clients[who], 'q', text);
        expect(readDraft(clients[who], question)).toEqual({ choices: chosen, text });
        if (syncs) sync();
      }
      sync();
      const answer = readDraft(server, question);
      expect(clients.map((client) => readDraft(client, question))).toEqual([answer, answer]);
      expect(answer.choices.length).toBeLessThanOrEqual(kind === 'single' ? 1 : 3);
      expect(answer.text).toMatch(/^[😀😁x\n]*$/u);
    }),
    { seed: 5, numRuns: 200 },
  );
});

test('two people who tick different boxes at once both count', () => {
  const question = { id: 'q', kind: 'multiple' as const, options };
  const { server, clients, sync } = room();
  writeChoices(clients[0], question, ['c']);
  writeChoices(clients[1], question, ['a']);
  sync();
  expect(readDraft(server, question).choices).toEqual(['a', 'c']);
});

test.each([
  ['a verdict', (draft) => draft.set('decidedBy', 'someone')],
  ['text that is no Y.Text', (draft) => draft.set('text', { length: 1 })],
  ['formatted text', (draft) => draft.get('text').insert(0, 'a', { bold: true })],
  ['too much text', (draft) => draft.get('text').insert(0, 'a'.repeat(20_001))],
  ['a draft that is no map', (draft) => draftsOf(draft.doc).set('q', 7)],
])('a draft cannot hold %s', (_, change) => {
  const { clients, sync } = room();
  change(ensureDraft(clients[0], 'q'));
  expect(sync).toThrow(/A draft answer holds only/);
});

test.each([
  ['untouched', { a: 'old', b: 'other' }, true, { blockId: 'a', edited: false }],
  ['edited', { a: 'new' }, true, { blockId: 'a', edited: true }],
  ['cut and pasted', { z: 'old' }, true, { blockId: 'z', edited: false }],
  ['pushed down by Enter', { a: '', z: 'old' }, true, { blockId: 'z', edited: false }],
  ['pasted twice', { y: 'old', z: 'old' }, true, { blockId: null, edited: false }],
  ['deleted, leaving its twin', { b: 'old' }, false, { blockId: null, edited: false }],
  ['edited, beside its twin', { a: 'new', b: 'old' }, false, { blockId: 'a', edited: true }],
])('a linked block that is %s', (_, texts, unique, found) => {
  const blocks = blocksOf(new Map(Object.entries(texts)), String);
  expect(findTarget({ id: 'a', digest: 'old', unique, excerpt: '' }, blocks)).toEqual(found);
  expect(linkStateOf([found])).toBe(found.blockId ? 'linked' : 'orphaned');
});
