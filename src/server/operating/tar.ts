// The system's tar walks by directory descriptors, so a link that is swapped into a home meanwhile is not followed.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { AetherError, messageOf } from '../../common/errors.ts';

/** A saved system's overlay keeps its deletions in these attributes. */
const FAITHFULLY = [
  '--numeric-owner',
  '--xattrs',
  ...(process.platform === 'linux' ? ['--xattrs-include=user.*'] : []),
];

export interface Tar {
  input: Writable;
  output: Readable;
  /** Gives its complaints, and rejects unless the way that it ended `isFine`. */
  done: Promise<string[]>;
}

export function tar(args: string[], isFine?: (status: number, complaints: string[]) => boolean): Tar {
  const child = spawn('tar', [...FAITHFULLY, ...args], { env: { PATH: process.env.PATH, LC_ALL: 'C' } });
  async function finish(): Promise<string[]> {
    const [[status], complaints] = await Promise.all([once(child, 'close'), text(child.stderr)]).catch(
      (cause: unknown) => {
        throw new AetherError('unavailable', `Cannot run tar: ${messageOf(cause)}.`, {
          remedy: 'Install it.',
        });
      },
    );
    const lines = complaints.split('\n').filter(Boolean);
    if (status === 0 || isFine?.(status, lines)) return lines;
    throw new AetherError('unavailable', complaints.trim().slice(-1000) || 'tar was stopped.');
  }
  return { input: child.stdin, output: child.stdout, done: finish() };
}
