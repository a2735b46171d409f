// npm installs each version into a prefix of its own, and the home's links move to it only once it has started.
// So the sandbox may be killed at any moment, and the agent that worked still does.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { type NpmPackage, packagesOf } from '../../common/agents/profiles.ts';
import { INSIDE } from '../../common/supervisor/layout.ts';
import type { Requests } from '../../common/supervisor/protocol.ts';
import type { Send } from '../git/git.ts';
import { environmentWith } from '../terminal/environment.ts';
import {
  executable,
  folderIn,
  HOME_BIN,
  isInSystem,
  LOCAL,
  manifestOf,
  prefixOf,
  releasesOf,
  versionOf,
} from './programs.ts';

/** In a release that has been used. It is as old as the release's last use is. */
const USED = 'used';
/** Live runs go on reading the release that they started from. */
const KEPT_MS = 3 * 24 * 3_600_000;
const START_MS = 60_000;
const NPM_ENV = { NPM_CONFIG_UPDATE_NOTIFIER: 'false', NPM_CONFIG_FUND: 'false', NO_COLOR: '1' };

type Say = (text: string | Buffer) => void;

export async function install({ profile, adds }: Requests['install'], send: Send): Promise<null> {
  // With the server gone nobody listens, and the sandbox is about to be removed.
  const say: Say = (text) => void Promise.allSettled([send(Buffer.from(text))]);
  const wanted = adds === 'nothing' ? [] : packagesOf(profile, adds === 'agent-and-adapter');
  for (const npmPackage of packagesOf(profile)) {
    const { name, program } = npmPackage;
    prune(npmPackage);
    const version = versionOf(npmPackage);
    if (version) {
      const latest = await latestOf(npmPackage, say);
      if (latest.localeCompare(version, 'en', { numeric: true }) > 0) await release(npmPackage, say);
      else say(`${name} ${version} is up to date.\n`);
    } else if (!prefixOf(npmPackage) && (executable(HOME_BIN, program) || isInSystem(program))) {
      say(`${program} is installed already. It is not from npm in your home, so it is left as it is.\n`);
    } else if (wanted.includes(npmPackage)) {
      await release(npmPackage, say);
    }
  }
  return null;
}

async function latestOf({ name }: NpmPackage, say: Say): Promise<string> {
  let latest = '';
  const exitCode = await run(['npm', 'view', name, 'version', '--json=false'], say, {
    onOutput: (text) => {
      latest += text;
    },
  });
  if (exitCode !== 0) throw new Error(`npm could not find the latest version of ${name}.`);
  return latest.trim();
}

async function release(npmPackage: NpmPackage, say: Say): Promise<void> {
  const { name, program, needsScript } = npmPackage;
  const prefix = newPrefix(npmPackage);
  try {
    const npm = ['npm', 'install', '--global', ...(needsScript ? [`--allow-scripts=${name}`] : []), name];
    say(`$ ${npm.join(' ')}\n`);
    if ((await run([...npm, '--prefix', prefix], say)) !== 0)
      throw new Error(`npm could not install ${name}.`);
    say(`$ ${program} --version\n`);
    if ((await run([join(prefix, 'bin', program), '--version'], say, { timeout: START_MS })) !== 0)
      throw new Error(`npm fetched ${name}, but ${program} does not start here, so it was not put in place.`);
  } catch (error) {
    rmSync(prefix, { recursive: true, force: true });
    throw error;
  }
  switchTo(prefix, npmPackage);
  say(`Installed ${name} ${versionOf(npmPackage)}.\n`);
}

function newPrefix(npmPackage: NpmPackage): string {
  mkdirSync(releasesOf(npmPackage), { recursive: true });
  return mkdtempSync(`${releasesOf(npmPackage)}/`);
}

/** The program works after each step. The links end as `npm link` has them, so npm can still replace or remove it. */
function switchTo(prefix: string, npmPackage: NpmPackage): void {
  const place = folderIn(LOCAL, npmPackage);
  const programs = Object.entries(manifestOf(prefix, npmPackage).bin);
  const linkPrograms = (folder: string): void => {
    for (const [program, file] of programs) link(join(HOME_BIN, program), join(folder, file));
  };
  for (const used of [prefixOf(npmPackage), prefix])
    if (used && used !== LOCAL) writeFileSync(join(used, USED), '');
  linkPrograms(folderIn(prefix, npmPackage));
  if (lstatSync(place, { throwIfNoEntry: false })?.isDirectory()) renameSync(place, newPrefix(npmPackage));
  link(place, folderIn(prefix, npmPackage));
  linkPrograms(place);
}

function link(path: string, target: string): void {
  const draft = `${path}.aether-new`;
  mkdirSync(dirname(path), { recursive: true });
  rmSync(draft, { force: true });
  symlinkSync(relative(realpathSync(dirname(path)), target), draft);
  renameSync(draft, path);
}

/** Removes releases that were never finished, and those that were replaced a while ago. */
function prune(npmPackage: NpmPackage): void {
  const releases = releasesOf(npmPackage);
  if (!existsSync(releases)) return;
  const current = executable(HOME_BIN, npmPackage.program);
  for (const name of readdirSync(releases)) {
    const prefix = join(releases, name);
    const usedAt = statSync(join(prefix, USED), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (!current?.startsWith(`${realpathSync(prefix)}/`) && usedAt < Date.now() - KEPT_MS)
      rmSync(prefix, { recursive: true, force: true });
  }
}

async function run(
  command: string[],
  say: Say,
  { onOutput = say, timeout }: { onOutput?: Say; timeout?: number } = {},
): Promise<number | null> {
  // The shell finds the program, and says so if it cannot.
  const child = spawn('/bin/sh', ['-c', 'exec "$@"', 'aether', ...command], {
    cwd: INSIDE.home,
    env: environmentWith(NPM_ENV),
    stdio: ['ignore', 'pipe', 'pipe'],
    killSignal: 'SIGKILL',
    timeout,
  });
  child.stdout.on('data', onOutput);
  child.stderr.on('data', say);
  return (await once(child, 'close'))[0];
}
