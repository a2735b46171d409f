// A launch's steps in words, for the page and the command line.
import type { LaunchStep, QueueHold } from './states.ts';

export const STEP_WORDS: Record<LaunchStep, { doing: string; done: string }> = {
  fetching: { doing: 'Fetching from the remote', done: 'Remote fetched' },
  image: { doing: 'Preparing the sandbox', done: 'Sandbox ready' },
  checkout: { doing: 'Checking out the files', done: 'Files checked out' },
  setup: { doing: 'Running the set-up script', done: 'Set-up script ran' },
  starting: { doing: 'Starting the agent', done: 'Agent started' },
};

export function describePlace(place: number): string {
  return place === 1 ? 'Queued, and next in line' : `Queued, number ${place} in line`;
}

export const HOLD_WORDS: Record<QueueHold, { cause: string; outlook: string }> = {
  budget: {
    cause: "The workspace's budget is spent.",
    outlook: 'This run starts once the budget has been raised.',
  },
  workspace: { cause: 'The workspace is at its limit of runs.', outlook: 'This one starts as those end.' },
  member: {
    cause: 'Its owner has as many runs at work as one member may.',
    outlook: 'This one starts as those end. Runs that are paused or waiting for an answer count too.',
  },
  server: { cause: 'The server is at its limit of runs.', outlook: 'This one starts as others end.' },
};
