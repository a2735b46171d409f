import { writeFileSync } from 'node:fs';
import { TASK_FILE } from '../../common/supervisor/layout.ts';
import type { Launch } from '../../common/supervisor/protocol.ts';
import { saveOutcome } from './outcome.ts';
import { Program, type ProgramOptions } from './program.ts';
import { Recording } from './recording.ts';

/** The program whose output is recorded, and whose exit ends the run. */
export class Agent extends Program {
  constructor(launch: Launch, start: ProgramOptions['start']) {
    writeFileSync(TASK_FILE, launch.task);
    const recording = new Recording();
    // The shell finds the program on the PATH, and says so in the terminal if it cannot.
    const script = launch.stdin === null ? 'exec "$@"' : `exec "$@" <'${launch.stdin}'`;
    super({
      start,
      hidesSecrets: true,
      file: '/bin/sh',
      args: ['-c', script, 'aether', ...launch.command],
      env: launch.env,
      size: launch.size,
      scrollback: launch.scrollback,
      onOutput: (bytes) => recording.append(bytes),
      onExit: (exitCode, screen) => saveOutcome({ exitCode, screen }),
    });
  }
}
