// A real runtime and repository in a folder of their own, with no server.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';
import { newId } from '../../src/common/ids.ts';
import { DIFF_OPTIONS, parseDiff } from '../../src/common/repositories/parse-diff.ts';
import { Repository } from '../../src/server/repositories/repository.ts';
import { BubblewrapRuntime, Supervisor } from '../../src/server/sandboxes/index.ts';
import { DEFAULT_SETTINGS } from '../../src/server/sandboxes/runtime.ts';
import { stopSandboxes } from './cleanup.ts';
import type { RuntimeKind } from './kinds.ts';

export const DIST_DIR = resolve(import.meta.dirname, '../../dist');
const OWNER = { name: 'Run "The" Owner', email: 'owner@example.com' };
export const BRANCH = 'aether/work';
export const SIZE = { cols: 80, rows: 24 };
export const soon = () => AbortSignal.timeout(50_000);

export function git(dir: string, ...args: string[]) {
  const identity = ['-c', 'user.name=First Author', '-c', 'user.email=author@example.com'];
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };
  return execFileSync('git', [...identity, ...args], {
    cwd: dir,
    env,
    encoding: 'utf8',
    stdio: 'pipe',
  }).trimEnd();
}

export function temporaryDir() {
  const dir = mkdtempSync(join(tmpdir(), 'aether-sandboxes-'));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  return dir;
}

/** Makes a repository with one commit of these files on `main`. `prepare` may stage more before it is made. */
export function commitFiles(dir: string, files: Record<string, string>, prepare?: (dir: string) => void) {
  git(dir, 'init', '--initial-branch=main');
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), content);
  }
  git(dir, 'add', '--force', '.');
  prepare?.(dir);
  git(dir, 'commit', '--message=Start');
}

interface RigOptions {
  files?: Record<string, string>;
  prepare?: (dir: string) => void;
  dataDir?: string;
  /** Bubblewrap unless given. */
  kind?: RuntimeKind;
}

export async function createRig({ files = { 'readme.txt': 'one\n' }, prepare, ...options }: RigOptions = {}) {
  const dataDir = options.dataDir ?? temporaryDir();
  onTestFinished(() => stopSandboxes(dataDir));
  const repository = new Repository(join(dataDir, 'repository.git'));
  await repository.init();
  const clone = temporaryDir();
  commitFiles(clone, files, prepare);
  git(clone, 'push', repository.dir, 'main');
  const base = git(repository.dir, 'rev-parse', 'main');
  const runtime = options.kind?.create(dataDir) ?? new BubblewrapRuntime({ dataDir, distDir: DIST_DIR });
  onTestFinished(async () => {
    for (const id of await runtime.list()) await runtime.remove(id);
  });

  /** A sandbox with a checkout, in which a shell script has been started as the agent. */
  async function launch(
    script: string,
    { homeOf = 'owner', outbound = false, settings = {}, agent = {} } = {},
  ) {
    const id = newId();
    const spec = {
      id,
      objectsDir: repository.objectsDir,
      homeOf,
      outbound,
      settings: { ...DEFAULT_SETTINGS, image: options.kind?.image ?? null, ...settings },
    };
    const supervisor = new Supervisor(runtime, id);
    await runtime.start({ ...spec, firstCommit: base });
    const checkout = { base, baseBranch: 'main', branch: BRANCH, author: OWNER };
    const { notices } = await supervisor.ask('checkout', checkout, soon());
    const start = {
      command: ['bash', '-c', script],
      task: '',
      stdin: null,
      env: {},
      size: SIZE,
      scrollback: 1000,
      ...agent,
    };
    await supervisor.ask('start', start, soon());

    const recording = async (format: 'text' | 'raw' = 'text') =>
      (await supervisor.read('recording', { format }, 2 ** 24, soon())).bytes.toString();
    const exited = async () => (await supervisor.ask('wait', {}, soon())).exitCode;
    return {
      id,
      spec,
      start,
      supervisor,
      notices,
      recording,
      exited,
      async output() {
        await exited();
        return recording();
      },
      async diff(maxBytes = 2 ** 20) {
        const request = { base, options: DIFF_OPTIONS, maxBytes };
        const { bytes, answer } = await supervisor.read('diff', request, maxBytes, soon());
        return parseDiff(bytes.toString(), answer.cut);
      },
      /** Commits from a fresh sandbox, and moves the branch. */
      async publish(keepHistory = true) {
        await runtime.start({ id, objectsDir: spec.objectsDir, homeOf: null, outbound: false });
        const date = '2030-01-01T00:00:00.000Z';
        const request = { base, branch: BRANCH, author: OWNER, message: 'Publish\n', date, keepHistory };
        const made = await supervisor.ask('commit', request, soon());
        const pack = supervisor.stream('pack', { base, commit: made.commit }, 2 ** 28, soon());
        await repository.acceptPack({ branch: BRANCH, commit: made.commit, pack });
        return made;
      },
    };
  }

  return {
    dataDir,
    repository,
    base,
    runtime,
    launch,
    git: (...args: string[]) => git(repository.dir, ...args),
  };
}
