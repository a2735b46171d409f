// How the agent ended. The server stops the sandbox before it publishes, and asks a fresh one.
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { INSIDE } from '../../common/supervisor/layout.ts';
import type { Answers, Requests } from '../../common/supervisor/protocol.ts';
import { readRecording } from './recording.ts';
import { KeptScreen } from './screen.ts';

const OUTCOME_FILE = `${INSIDE.state}/outcome.json`;
const REPLAYED_LENGTH = 1024 * 1024;

export function saveOutcome(outcome: Answers['outcome']): void {
  writeFileSync(`${OUTCOME_FILE}.new`, JSON.stringify(outcome));
  renameSync(`${OUTCOME_FILE}.new`, OUTCOME_FILE);
}

/** If the agent never exited, its last screen is rebuilt from the end of the recording. */
export function readOutcome({ size, scrollback }: Requests['outcome']): Answers['outcome'] {
  if (existsSync(OUTCOME_FILE)) return JSON.parse(readFileSync(OUTCOME_FILE, 'utf8'));
  const screen = new KeptScreen(size, scrollback);
  screen.write(readRecording().slice(-REPLAYED_LENGTH));
  return { exitCode: null, screen: screen.snapshot() };
}
