import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RUN_STATES } from '../../src/common/runs/states.ts';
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
  admit: { type: 'admitted' },
  overdue: { type: 'stop-requested', how: 'timed-out' },
  asks: { type: 'attention-raised', cause: 'input', problem },
  signedOut: { type: 'attention-raised', cause: 'login', problem },
  silent: { type: 'attention-raised', cause: 'silence', problem },
  works: { type: 'attention-cleared' },
  pause: { type: 'paused' },
  resume: { type: 'resumed' },
  discard: { type: 'discarded' },
  reopen: { type: 'reopened' },
  merge: { type: 'merged' },
  abandon: { type: 'abandoned' },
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
  ['ready asks', 'needs-attention', 'attend'],
  ['ready asks works', 'running', 'attend'],
  ['ready pause silent', 'running', 'attend'],
  ['ready asks close', 'running', 'publish'],
  ['ready overdue published', 'interrupted', 'none'],
  ['lost published', 'interrupted', 'none'],
  ['ready lost published reopen', 'queued', 'provision'],
  ['ready exit0 refused reopen merge', 'failed', 'none'],
  ['ready exit0 published merge abandon', 'merged', 'none'],
])('%s: %s', (story, state, step) => {
  expect([after(story).state, stepOf(after(story))]).toEqual([state, step]);
});

const STORIES = fc.array(fc.constantFrom(...Object.keys(EVENTS)), { minLength: 40, maxLength: 120 });

test('whatever happens to a run, it keeps its promises', () => {
  const reached = new Set();
  const holds = (names: string[]) => {
    let run = LAUNCHED;
    for (const name of names) {
      const event = EVENTS[name];
      const next = advance(run, event) ?? run;
      const [from, to] = [stepOf(run), stepOf(next)];
      reached.add(next.state);

      // Work leaves a checkout only by being published, or by someone's decision to discard it.
      const hasWork = from === 'attend' || from === 'publish' || run.unpublished;
      const keepsWork = to === 'attend' || to === 'publish' || next.unpublished;
      if (hasWork && !keepsWork) expect(['published', 'discard']).toContain(name);
      // An agent starts once in an attempt, and a new attempt waits its turn.
      if (to === 'attend' && from !== 'attend') expect([run.state, name]).toEqual(['provisioning', 'ready']);
      if (to === 'provision' && from !== 'provision')
        expect(next).toEqual({ ...LAUNCHED, attempt: run.attempt + 1 });
      else expect(next.attempt).toBe(run.attempt);
      if (next.state === 'merged' && next !== run) expect(from).toBe('none');

      if (next.paused) expect(to).toBe('attend');
      if (to === 'attend') expect(next.state === 'needs-attention').toBe(next.attention !== null);
      if (['failed', 'interrupted', 'needs-attention'].includes(next.state))
        expect(next.problem?.message).toBeTruthy();
      if (['completed', 'merged', 'abandoned'].includes(next.state)) expect(next.problem).toBeNull();
      // It can always be brought to rest.
      const killed = advance(next, EVENTS.kill) ?? next;
      expect(advance(killed, EVENTS.published) ?? killed).toSatisfy(
        (end) => stepOf(end) === 'none' && !end.unpublished,
      );
      run = next;
    }
  };
  fc.assert(fc.property(STORIES, holds), { seed: 11, numRuns: 200 });
  expect([...reached].sort()).toEqual([...RUN_STATES].sort());
});
