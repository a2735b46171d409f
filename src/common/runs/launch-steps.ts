// A launch's steps in words, for the page and the command line.
import type { LaunchStep } from './states.ts';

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
