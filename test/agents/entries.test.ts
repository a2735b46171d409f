import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { TranscriptEvent } from '../../src/common/agents/events.ts';
import { EMPTY, withEvents } from '../../src/web/runs/conversation/entries.ts';

const EVENTS: TranscriptEvent[] = [
  { type: 'prompt', id: 'task', text: 'First' },
  { type: 'turn', state: 'started', promptId: 'task' },
  { type: 'message', id: '', text: 'One ' },
  { type: 'prompt', id: 'later', text: 'Second' },
  { type: 'message', id: '', text: 'message' },
  { type: 'tool', id: 'a', title: 'Edit' },
  { type: 'permission', id: 'p', toolId: 'a', options: [] },
  { type: 'answer', id: 'p', optionId: 'yes', by: 'Second Member' },
  { type: 'tool', id: 'a', status: 'completed' },
  { type: 'turn', state: 'started', promptId: 'later' },
  { type: 'tool', id: 'a', title: 'Another call with that id' },
];

test('events fold into the same entries, however they are split', () => {
  fc.assert(
    fc.property(fc.nat(EVENTS.length), (cut) => {
      const first = withEvents(EMPTY, EVENTS.slice(0, cut));
      const kept = structuredClone(first);
      expect(withEvents(first, EVENTS.slice(cut)).entries).toMatchObject([
        { text: 'First' },
        { text: 'One message' },
        { title: 'Edit', status: 'completed', isOver: true, request: { answer: { optionId: 'yes' } } },
        { text: 'Second' },
        { title: 'Another call with that id' },
      ]);
      expect(first).toEqual(kept);
    }),
    { seed: 4, numRuns: 50 },
  );
});
