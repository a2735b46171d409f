// In the lender's home: the copy of an agent's installation that borrowers' runs get, read-only.
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { lstatSync, mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { promisify } from 'node:util';
import { type ProfileName, packagesOf } from '../../common/agents/profiles.ts';
import { INSIDE } from '../../common/supervisor/layout.ts';
import { executable, folderIn, HOME_BIN, LOCAL, prefixOf } from './programs.ts';

interface Lendable {
  program: string;
  /** The file that runs, and the package's folder or that same file. Both are real paths. */
  file: string;
  source: string;
}

/** A program counts only where an installer would put it. A link to anywhere else could lend any file. */
export function lendableOf(profile: ProfileName): Lendable[] {
  return packagesOf(profile).flatMap((npmPackage) => {
    const { program } = npmPackage;
    const file = executable(HOME_BIN, program);
    const prefix = prefixOf(npmPackage);
    if (!file) return [];
    if (prefix) return [{ program, file, source: folderIn(prefix, npmPackage) }];
    const isAlone =
      file === join(HOME_BIN, program) || dirname(file) === `${LOCAL}/share/${program}/versions`;
    return isAlone && lstatSync(file).nlink === 1 ? [{ program, file, source: file }] : [];
  });
}

export function fingerprintOf(lendable: Lendable[]): string {
  const facts = lendable.map(({ file, source }) => [
    file,
    lstatSync(file).ctimeMs,
    lstatSync(source).ctimeMs,
  ]);
  return createHash('sha256').update(JSON.stringify(facts)).digest('hex').slice(0, 32);
}

/**
 * The folder is entered and then checked, so a link cannot take its place. `cp -a` copies a link as a link, which
 * in a borrower's sandbox leads to nothing of the lender's.
 */
const COPY = 'cd -P "$1" && test "$(pwd -P)" = "$1" && cp -a "./$2" "$3" && chmod -R u+rwX "$3"';

export async function copyInstallation(profile: ProfileName): Promise<null> {
  for (const folder of ['bin', 'lib']) mkdirSync(join(INSIDE.lent, folder));
  for (const { program, file, source } of lendableOf(profile)) {
    const copy = join(INSIDE.lent, 'lib', program);
    const what = file === source ? [dirname(file), basename(file)] : [source, '.'];
    await promisify(execFile)('/bin/sh', ['-c', COPY, 'aether', ...what, copy]);
    dropOutsideLinks(source, copy);
    symlinkSync(join(copy, relative(source, file)), join(INSIDE.lent, 'bin', program));
  }
  return null;
}

/** A file that has more names in the home than in the copy is a hard link, perhaps to a secret. */
function dropOutsideLinks(source: string, copy: string): void {
  const info = lstatSync(copy);
  if (info.isDirectory()) {
    for (const name of readdirSync(copy)) dropOutsideLinks(join(source, name), join(copy, name));
  } else if (!info.isSymbolicLink() && (!info.isFile() || lstatSync(source).nlink !== info.nlink)) {
    rmSync(copy);
  }
}
