// Makes a checkout ready: system programs, npm packages, and a fresh build. Plain JavaScript, since it runs
// before anything is installed. With --tests it also gets what only the tests need; with --prepare, as npm
// calls it when packing or installing from git, it only builds.
import { spawnSync } from 'node:child_process';
import { existsSync, lstatSync, mkdirSync, readdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { CHDB_FOLDER, CHDB_VERSION, hasChdb } from './chdb.js';
import { CONDA_SETS, folderOf, hasSet } from './conda.js';
import { BUILD_STAMP, digestOf, INSTALL_STAMP, isFresh, record } from './stamps.js';
import { findCommand, findProgram, PROGRAMS, UNPACKED_FOLDER } from './system-programs.js';

/** @import { CondaSet } from './conda.js' */
/** @import { ProgramName } from './system-programs.js' */

const INSTALL_COMMANDS = /** @type {const} */ ([
  ['apt', 'sudo apt-get install'],
  ['dnf', 'sudo dnf install'],
  ['pacman', 'sudo pacman -S'],
  ['brew', 'brew install'],
]);

/**
 * @param {string} message
 * @returns {void}
 */
function say(message) {
  console.error(`aether: ${message}`);
}

/**
 * Runs a command with its output on stderr, which leaves stdout to whatever follows set-up.
 * @param {string} command
 * @param {string[]} args
 * @param {Record<string, string>} [env]
 * @returns {boolean}
 */
function run(command, args, env) {
  return spawnSync(command, args, { stdio: ['ignore', 2, 2], env: { ...process.env, ...env } }).status === 0;
}

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  say(message);
  process.exit(1);
}

/**
 * @param {boolean} forTests
 * @returns {void}
 */
function installSystemPrograms(forTests) {
  const names = /** @type {ProgramName[]} */ (Object.keys(PROGRAMS));
  const missing = names.filter(
    (name) => (forTests || !PROGRAMS[name].testsOnly) && !PROGRAMS[name].unpacked && !findProgram(name),
  );
  if (missing.length > 0 && process.getuid?.() === 0 && findCommand('apt-get')) {
    const packages = missing.map((name) => PROGRAMS[name].packages.apt);
    say(`installing ${packages.join(', ')} with apt-get.`);
    run('apt-get', ['update', '-qq']);
    // One at a time, so that a package that this distribution lacks does not hold the others back.
    for (const name of packages) {
      run('apt-get', ['install', '-y', '-qq', '--no-install-recommends', name], {
        DEBIAN_FRONTEND: 'noninteractive',
      });
    }
  }
  for (const name of missing.filter((name) => !findProgram(name))) explainMissing(name);
}

/**
 * After npm's packages, since `npm ci` empties the folder.
 * @returns {void}
 */
function unpackSystemPrograms() {
  const names = /** @type {ProgramName[]} */ (Object.keys(PROGRAMS));
  for (const name of names.filter((name) => PROGRAMS[name].unpacked && !findProgram(name))) {
    const apt = findCommand('apt-get');
    if (apt) {
      say(`unpacking ${name}, without installing it.`);
      mkdirSync(UNPACKED_FOLDER, { recursive: true });
      if (process.getuid?.() === 0) run('apt-get', ['update', '-qq']);
      spawnSync(apt, ['download', PROGRAMS[name].packages.apt], { cwd: UNPACKED_FOLDER });
      for (const file of readdirSync(UNPACKED_FOLDER).filter((file) => file.endsWith('.deb')))
        run('dpkg', ['--extract', join(UNPACKED_FOLDER, file), UNPACKED_FOLDER]);
    }
    if (!findProgram(name)) explainMissing(name);
  }
}

/**
 * @param {ProgramName} name
 * @returns {void}
 */
function explainMissing(name) {
  const { usedFor, packages } = PROGRAMS[name];
  const [manager, command] =
    INSTALL_COMMANDS.find(([program]) => findCommand(program)) ?? INSTALL_COMMANDS[0];
  const remedy = packages[manager]
    ? `To get it, run: ${command} ${packages[manager]}`
    : 'It exists only on Linux.';
  say(`${name} is missing, so ${usedFor} will not work; everything else will. ${remedy}`);
}

/**
 * @param {string[]} args
 * @returns {void}
 */
function npm(args) {
  // `npm install -g` from git passes its own settings down to this script.
  const isInstalled = run('npm', [
    ...args,
    '--include=dev',
    '--global=false',
    '--location=project',
    '--prefix=.',
  ]);
  if (!isInstalled)
    fail(`npm ${args[0]} failed. If it could not compile better-sqlite3, install python3, make and g++.`);
}

/** @returns {boolean} */
function nativeModulesLoad() {
  return spawnSync(process.execPath, ['-e', "require('better-sqlite3')(':memory:')"]).status === 0;
}

/** @returns {void} */
function installPackages() {
  if (!isFresh(INSTALL_STAMP)) {
    say('installing npm packages. The first time, this can take a few minutes.');
    npm(existsSync('node_modules') ? ['install', '--no-save'] : ['ci']);
    record(INSTALL_STAMP, digestOf(INSTALL_STAMP));
  }
  if (!nativeModulesLoad()) {
    say('rebuilding better-sqlite3 for this version of Node.');
    npm(['rebuild', 'better-sqlite3']);
  }
}

/** @returns {void} */
function installChdb() {
  if (hasChdb()) return;
  say('installing the ClickHouse engine for tests. It takes 550 MB.');
  mkdirSync(CHDB_FOLDER, { recursive: true });
  const options = ['--ignore-scripts', '--save-exact', '--global=false', `--prefix=${CHDB_FOLDER}`];
  run('npm', ['install', `chdb@${CHDB_VERSION}`, ...options]);
  if (!hasChdb())
    say('it could not be installed here, so the tests of the ClickHouse connector will be skipped.');
}

/** @returns {void} */
function installCondaSets() {
  const sets = /** @type {CondaSet[]} */ (Object.keys(CONDA_SETS));
  for (const set of sets.filter((set) => !hasSet(set))) {
    const { packages, usedFor } = CONDA_SETS[set];
    if (findCommand('micromamba')) {
      say(`installing ${packages.join(', ')} from conda-forge, for tests.`);
      run('micromamba', ['create', '-q', '-y', '-p', folderOf(set), '-c', 'conda-forge', ...packages]);
    }
    if (!hasSet(set))
      say(`${set} is missing, so the tests of ${usedFor} will be skipped. Install it, or micromamba.`);
  }
}

/**
 * To prepare a package from git, `npm install -g` runs a second npm in a temporary clone. That one inherits
 * `-g`, so it installs no dependency, and links the clone where the package is about to be unpacked. This
 * undoes the link, which would dangle. The `bundleDependencies` entry in package.json makes the first npm
 * wait for all this before it unpacks anything there.
 * @returns {void}
 */
function unlinkTemporaryClone() {
  const {
    _PACOTE_NO_PREPARE_: isFromGit,
    npm_config_global: isGlobal,
    npm_config_prefix: prefix = '',
  } = process.env;
  const place = join(prefix, 'lib/node_modules/aether');
  if (!isFromGit || isGlobal !== 'true' || !existsSync(place) || !lstatSync(place).isSymbolicLink()) return;
  if (realpathSync(place) !== process.cwd()) return;
  unlinkSync(place);
  mkdirSync(place);
}

/** @returns {void} */
function build() {
  if (isFresh(BUILD_STAMP)) return;
  say('building.');
  if (!run(process.execPath, ['--import', 'tsx', 'scripts/build.ts'])) fail('the build failed.');
}

const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
if (major < 20 || (major === 20 && minor < 19))
  fail(`Node 20.19 or newer is needed, and this is ${process.version}.`);
process.chdir(join(import.meta.dirname, '..'));

if (!process.argv.includes('--prepare')) {
  installSystemPrograms(process.argv.includes('--tests'));
  installPackages();
  if (process.argv.includes('--tests')) {
    unpackSystemPrograms();
    installChdb();
    installCondaSets();
  }
} else {
  unlinkTemporaryClone();
  if (!existsSync('node_modules/tsx')) npm(['install', '--no-save', '--ignore-scripts']);
}
build();
