// A login file, reached with no link followed: an agent could point one at any other secret of the home.

import { randomUUID } from 'node:crypto';
import {
  closeSync,
  constants,
  fstatSync,
  openSync,
  readFileSync,
  readlinkSync,
  renameSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { HOME_FILES } from '../../common/agents/home-files.ts';
import { MAX_LOGIN_BYTES } from '../../common/agents/logins.ts';
import type { ProfileName } from '../../common/agents/profiles.ts';
import { INSIDE } from '../../common/supervisor/layout.ts';
import type { Requests } from '../../common/supervisor/protocol.ts';

const { O_DIRECTORY, O_NOFOLLOW, O_NONBLOCK, O_RDONLY } = constants;
const NOT_A_FILE = ['ENOENT', 'ENOTDIR', 'ELOOP', 'EACCES', 'ENXIO'];

export function readLogin(profile: ProfileName): string | null {
  return readPlain(join(INSIDE.home, HOME_FILES[profile].login));
}

export function renewLogin({ profile, before, after }: Requests['renewLogin']): boolean {
  return readLogin(profile) === before && replacePlain(join(INSIDE.home, HOME_FILES[profile].login), after);
}

/** Null unless it is an ordinary file with no other name. */
export function readPlain(path: string): string | null {
  return inFolderOf(path, (pinned) =>
    opened(pinned, O_RDONLY | O_NOFOLLOW | O_NONBLOCK, (file) => {
      const info = fstatSync(file);
      return info.isFile() && info.nlink <= 1 && info.size <= MAX_LOGIN_BYTES
        ? readFileSync(file, 'utf8')
        : null;
    }),
  );
}

export function replacePlain(path: string, text: string): boolean {
  const isDone = inFolderOf(path, (pinned) => {
    const draft = `${pinned}.${randomUUID()}`;
    writeFileSync(draft, text, { flag: 'wx', mode: 0o600, flush: true });
    renameSync(draft, pinned);
    return true;
  });
  return isDone ?? false;
}

/** `use` gets a path through the open folder, which stays that folder whatever is renamed meanwhile. */
function inFolderOf<Result>(path: string, use: (pinned: string) => Result): Result | null {
  return opened(dirname(path), O_RDONLY | O_DIRECTORY, (folder) => {
    const pinned = `/proc/self/fd/${folder}`;
    return readlinkSync(pinned) === dirname(path) ? use(join(pinned, basename(path))) : null;
  });
}

function opened<Result>(path: string, flags: number, use: (descriptor: number) => Result): Result | null {
  let descriptor: number;
  try {
    descriptor = openSync(path, flags);
  } catch (error) {
    if (NOT_A_FILE.includes((error as NodeJS.ErrnoException).code ?? '')) return null;
    throw error;
  }
  try {
    return use(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
