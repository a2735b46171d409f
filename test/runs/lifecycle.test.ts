import fc from 'fast-check';
import { expect, test } from 'vitest';
import { advance, LAUNCHED, type RunEvent, stepOf } from '../../src/server/runs/lifecycle.ts';

const problem = { message: 'No.', remedy: null };
const EVENTS = {
  ready: { type: 'provisioned' },
  unready: { type: 'provisioning-failed', problem },
  close: { type: 'stop-requested', how: 'closed' },
  kill: { type: 'stop-requested', how: 'killed' },
  exit0: { type: 'exited', exitCode: 0 },
  exit1: { type: 'exited', exitCode: 1 },
  exit137: { type: 'exited', exitCode: 137 },
  lost: { type: 'lost' },
  published: { type: 'published' },
  refused: { type: 'publishing-failed', problem },
} satisfies Record<string, RunEvent>;

const after = (story: string) =>
  story
    .split(' ')
    .reduce((run, name) => advance(run, EVENTS[name]) ?? run, advance(LAUNCHED, { type: 'admitted' }));

test.each([
  ['ready', 'running', 'attend'],
  ['unready', 'failed', 'none'],
  ['close ready published', 'completed', 'none'],
  ['ready exit0 published', 'completed', 'none'],
  ['ready exit1 published', 'failed', 'none'],
  ['ready exit137 published', 'interrupted', 'none'],
  ['ready close exit1 published', 'completed', 'none'],
  ['ready exit1 close published', 'failed', 'none'],
  ['ready kill lost published', 'interrupted', 'none'],
  ['ready lost published', 'interrupted', 'none'],
  ['ready lost exit0 published', 'completed', 'none'],
  ['ready exit0 refused', 'failed', 'none'],
  ['ready lost refused close published', 'interrupted', 'none'],
  ['ready exit0 refused close published', 'completed', 'none'],
])('%s: %s', (story, state, step) => {
  expect([after(story).state, stepOf(after(story))]).toEqual([state, step]);
});

test('a run that had an agent ends only by publishing or by keeping its checkout, and never starts it again', () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...Object.values(EVENTS)), { maxLength: 30 }), (events) => {
      let run = advance(LAUNCHED, { type: 'admitted' });
      for (const event of events) {
        const next = advance(run, event) ?? run;
        const [from, to] = [stepOf(run), stepOf(next)];
        if (to === 'none' && (from === 'attend' || from === 'publish')) {
          expect(event.type === 'published' || next.unpublished).toBe(true);
        }
        if (from === 'publish' || from === 'none') expect(['publish', 'none']).toContain(to);
        if (from === 'none' && !run.unpublished) expect(next).toBe(run);
        run = next;
      }
    }),
    { seed: 11, numRuns: 500 },
  );
});
