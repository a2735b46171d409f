import { existsSync, readdirSync } from 'node:fs';
import { runProgram } from '../sandboxes/index.ts';

const PATHS_AT_ONCE = 500;

export function namesIn(dir: string): string[] {
  return existsSync(dir) ? readdirSync(dir) : [];
}

/** The disk space under each of these paths, none of which a sandbox has named. No link is followed. */
export async function measure(paths: string[]): Promise<Map<string, number>> {
  const sizes = new Map<string, number>();
  for (let start = 0; start < paths.length; start += PATHS_AT_ONCE) {
    // A file that vanishes or cannot be read makes du fail, after it has counted the rest.
    const script = 'du -sk "$@" 2>/dev/null; test $? -le 1';
    const { stdout } = await runProgram('/bin/sh', [
      '-c',
      script,
      'du',
      ...paths.slice(start, start + PATHS_AT_ONCE),
    ]);
    for (const [, kibibytes, path = ''] of stdout.matchAll(/^(\d+)\t(.*)$/gm))
      sizes.set(path, Number(kibibytes) * 1024);
  }
  return sizes;
}
