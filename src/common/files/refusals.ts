// What every place says when it refuses, so that a branch and a sandbox say the same.
import { formatBytes } from '../bytes.ts';
import { AetherError } from '../errors.ts';
import type { FileKind } from '../operations/files.ts';
import { MAX_FILE_BYTES } from './limits.ts';

const KIND_NAMES: Record<FileKind, string> = {
  file: 'a file',
  folder: 'a folder',
  link: 'a link',
  submodule: 'a submodule',
  special: 'a socket, pipe or device',
};

export function missing(path: string): AetherError {
  return new AetherError('not_found', `There is nothing at ${path}.`, {
    remedy: 'It may have been moved or deleted.',
  });
}

export function wrongKind(path: string, kind: FileKind, wanted: 'file' | 'folder'): AetherError {
  return new AetherError('conflict', `${path} is ${KIND_NAMES[kind]}, not ${KIND_NAMES[wanted]}.`, {
    remedy: kind === 'link' ? 'Links are never followed. Use the path that it leads to.' : undefined,
  });
}

export function taken(path: string): AetherError {
  return new AetherError('conflict', `${path} already exists.`, {
    remedy: 'Choose another name, or overwrite it if it is a file.',
  });
}

export function outdated(path: string, how: 'changed' | 'been removed'): AetherError {
  return new AetherError('conflict', `${path} has ${how} since it was read, so nothing was saved.`, {
    remedy: 'Look at what is there now, and bring the two together.',
  });
}

export function notEmpty(path: string): AetherError {
  return new AetherError('conflict', `The folder ${path} is not empty.`, {
    remedy: 'Delete it recursively, to lose all that it holds.',
  });
}

export function tooLarge(path: string): AetherError {
  return new AetherError('too_large', `${path} is larger than ${formatBytes(MAX_FILE_BYTES)}.`, {
    remedy: 'Use a terminal or git for a file of that size.',
  });
}
