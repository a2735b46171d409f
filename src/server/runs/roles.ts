// What a run that a mission has launched leaves to the mission.
import { AetherError } from '../../common/errors.ts';
import type { RunRow } from './records.ts';

type Cast = Pick<RunRow, 'role'>;

const INSTEAD = {
  merged: 'Deliver the mission, which verifies its work first.',
  'updated from the base': 'The mission combines its work with the target.',
  'handed over': 'Retry its task in the mission, as your own.',
};

export function refuseIfManaged({ role }: Cast, done: keyof typeof INSTEAD): void {
  if (role === null) return;
  throw new AetherError('conflict', `A mission's run cannot be ${done} by itself.`, {
    remedy: INSTEAD[done],
  });
}

/** A verification says something of its commit only if nobody has had a hand in it. */
export function refuseIfCheck({ role }: Cast): void {
  if (role !== 'check') return;
  throw new AetherError(
    'conflict',
    'A verification takes no messages, shells or edits, and is not reopened.',
    {
      remedy: 'Have its mission verify again, or launch a run from its branch.',
    },
  );
}
