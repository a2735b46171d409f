// Where an agent's programs are. Installers use links, which only make sense from inside a sandbox.
import { accessSync, constants, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { NpmPackage } from '../../common/agents/profiles.ts';
import { INSIDE } from '../../common/supervisor/layout.ts';

export const LOCAL = `${INSIDE.home}/.local`;
export const HOME_BIN = `${LOCAL}/bin`;

export interface Manifest {
  version: string;
  bin: Record<string, string>;
}

/** Holds an npm prefix for each version of the package that has been installed. */
export function releasesOf({ program }: NpmPackage): string {
  return `${LOCAL}/share/aether/agents/${program}`;
}

export function folderIn(prefix: string, { name }: NpmPackage): string {
  return `${prefix}/lib/node_modules/${name}`;
}

/** The file that a program's name leads to from a folder, if it can be run. */
export function executable(folder: string, program: string): string | undefined {
  try {
    const path = realpathSync(resolve(folder, program));
    accessSync(path, constants.X_OK);
    return statSync(path).isFile() ? path : undefined;
  } catch {
    return undefined;
  }
}

export function isInSystem(program: string): boolean {
  return (process.env.PATH ?? '').split(':').some((folder) => executable(folder, program));
}

/** The npm prefix in the home that the package's program really runs from. Undefined if it came another way. */
export function prefixOf(npmPackage: NpmPackage): string | undefined {
  const [prefix, inside] =
    executable(HOME_BIN, npmPackage.program)?.split(`${folderIn('', npmPackage)}/`) ?? [];
  const isOurs = prefix === LOCAL || dirname(prefix ?? '') === releasesOf(npmPackage);
  return inside && isOurs ? prefix : undefined;
}

export function manifestOf(prefix: string, npmPackage: NpmPackage): Manifest {
  const { version, bin } = JSON.parse(
    readFileSync(join(folderIn(prefix, npmPackage), 'package.json'), 'utf8'),
  );
  return { version: String(version), bin: typeof bin === 'string' ? { [npmPackage.program]: bin } : bin };
}

export function versionOf(npmPackage: NpmPackage): string | null {
  const prefix = prefixOf(npmPackage);
  try {
    return prefix ? manifestOf(prefix, npmPackage).version.slice(0, 100) : null;
  } catch {
    return null;
  }
}
