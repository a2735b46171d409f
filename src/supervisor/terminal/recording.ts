// What the agent printed, kept among the sandbox's files so that it outlasts the supervisor.
import { closeSync, existsSync, openSync, readFileSync, renameSync, writeSync } from 'node:fs';
import { withoutEscapeSequences } from '../../common/escape-sequences.ts';
import { INSIDE } from '../../common/supervisor/layout.ts';

/** When a part is full it replaces the one before, so between one and two parts' worth is kept. */
const PART_BYTES = 4 * 1024 * 1024;
const NEWER = `${INSIDE.state}/recording`;
const OLDER = `${NEWER}.older`;
const CUT_MARK = `${NEWER}.cut`;
const DROPPED = '[Earlier output was not kept.]\r\n';

export class Recording {
  #fd = openSync(NEWER, 'w');
  #size = 0;
  #parts = 1;

  append(bytes: Buffer): void {
    try {
      if (this.#size >= PART_BYTES) this.#startPart();
      this.#size += writeSync(this.#fd, bytes);
    } catch (error) {
      // A full disk costs some of the recording, and must not cost the agent its terminal too.
      if (this.#size > 0) console.error(error);
      this.#size = 0;
    }
  }

  #startPart(): void {
    renameSync(NEWER, OLDER);
    const fd = openSync(NEWER, 'w');
    closeSync(this.#fd);
    this.#fd = fd;
    this.#size = 0;
    if (++this.#parts > 2) closeSync(openSync(CUT_MARK, 'w'));
  }
}

export function readRecording(): string {
  const parts = [OLDER, NEWER].filter((path) => existsSync(path)).map((path) => readFileSync(path, 'utf8'));
  return (existsSync(CUT_MARK) ? DROPPED : '') + parts.join('');
}

/** Without colours or cursor movement. Of a line that was written over, such as a progress bar, the last form. */
export function plainText(recording: string): string {
  return withoutEscapeSequences(recording)
    .split('\n')
    .map((line) => line.split('\r').findLast((form) => form !== '') ?? '')
    .join('\n')
    .replace(/[^\P{Cc}\n\t]/gu, '');
}
