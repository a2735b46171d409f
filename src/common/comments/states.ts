import type { Action } from '../access/actions.ts';

export const THREAD_STATES = ['open', 'accepted', 'dismissed'] as const;

export type ThreadState = (typeof THREAD_STATES)[number];
export type Move = 'accept' | 'dismiss' | 'reopen';

export interface Transition {
  to: ThreadState;
  needs: Action;
}

/** Making or taking back a decision is for those who may edit. */
const TRANSITIONS: Record<ThreadState, Partial<Record<Move, Transition>>> = {
  open: { accept: { to: 'accepted', needs: 'edit' }, dismiss: { to: 'dismissed', needs: 'comment' } },
  accepted: { reopen: { to: 'open', needs: 'edit' } },
  dismissed: { reopen: { to: 'open', needs: 'comment' } },
};

/** Undefined if the move cannot be made from that state. */
export function transitionOf(state: ThreadState, move: Move): Transition | undefined {
  return TRANSITIONS[state][move];
}

/** What was accepted stays as it was said, until the thread is reopened. */
export function allowsRewriting(state: ThreadState): boolean {
  return state !== 'accepted';
}
