export const MISSION_STATES = [
  'planning',
  'draft',
  'approved',
  'running',
  'verifying',
  'unverified',
  'verified',
  'delivering',
  'delivered',
  'claimed',
  'reported',
  'cancelled',
] as const;
export type MissionState = (typeof MISSION_STATES)[number];

export type MissionEvent =
  | 'planned'
  | 'edited'
  | 'approved'
  | 'started'
  | 'claimed'
  | 'reported'
  | 'combined'
  | 'passed'
  | 'failed'
  | 'reworked'
  | 'delivery-approved'
  | 'delivery-refused'
  | 'landed'
  | 'revised'
  | 'cancelled';

/** In these the plan is locked. */
export const ACTIVE_STATES: readonly MissionState[] = [
  'running',
  'verifying',
  'unverified',
  'verified',
  'delivering',
  'claimed',
];

/** Aether's own runs are doing the work. In `claimed` an outside agent is, and `reported` is its word for the end. */
const WORKING = ACTIVE_STATES.filter((state) => state !== 'delivering' && state !== 'claimed');

/** Only `passed` leads to `verified`, and only that on to a delivery. */
const TRANSITIONS: Record<MissionEvent, { from: readonly MissionState[]; to: MissionState }> = {
  planned: { from: ['planning'], to: 'draft' },
  edited: { from: ['draft', 'approved'], to: 'draft' },
  approved: { from: ['draft', 'approved'], to: 'approved' },
  started: { from: ['approved'], to: 'running' },
  claimed: { from: ['approved'], to: 'claimed' },
  reported: { from: ['claimed'], to: 'reported' },
  combined: { from: ['running'], to: 'verifying' },
  passed: { from: ['verifying'], to: 'verified' },
  failed: { from: ['verifying'], to: 'unverified' },
  reworked: { from: WORKING, to: 'running' },
  'delivery-approved': { from: ['verified'], to: 'delivering' },
  'delivery-refused': { from: ['delivering'], to: 'verified' },
  landed: { from: ['delivering'], to: 'delivered' },
  revised: { from: ['planning', 'approved', ...WORKING, 'claimed', 'cancelled'], to: 'draft' },
  cancelled: { from: ['planning', 'draft', 'approved', ...WORKING, 'claimed'], to: 'cancelled' },
};

/** Undefined if the event cannot happen in that state. */
export function stateAfter(state: MissionState, event: MissionEvent): MissionState | undefined {
  const { from, to } = TRANSITIONS[event];
  return from.includes(state) ? to : undefined;
}

/**
 * `waiting` for its dependencies or for room; in `review` by a person; `manual` once a person has taken it over.
 * `blocked` and `reported` are an outside agent's word.
 */
export const TASK_STATES = [
  'waiting',
  'running',
  'review',
  'accepted',
  'failed',
  'manual',
  'blocked',
  'reported',
] as const;
export type TaskState = (typeof TASK_STATES)[number];
