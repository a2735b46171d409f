// Real git, as a member would run it on their own machine.
import { execFile } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import type { Person } from '../support/people.ts';
import { scratchDir as newDir } from '../support/processes.ts';

export const GIT_ENV = {
  PATH: process.env.PATH,
  LC_ALL: 'C',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_TERMINAL_PROMPT: '0',
  GIT_AUTHOR_NAME: 'First Member',
  GIT_AUTHOR_EMAIL: 'owner@example.com',
  GIT_COMMITTER_NAME: 'First Member',
  GIT_COMMITTER_EMAIL: 'owner@example.com',
};

const scratchDirs: string[] = [];

export function scratchDir() {
  const dir = newDir('git');
  scratchDirs.push(dir);
  return dir;
}

export function removeScratchDirs() {
  for (const dir of scratchDirs.splice(0)) rmSync(dir, { recursive: true, force: true });
}

export class Clone {
  dir: string;

  constructor(dir = scratchDir()) {
    this.dir = dir;
  }

  static async withFiles(files: Record<string, string | Buffer>, branch = 'main') {
    const clone = new Clone();
    await clone.git('init', '--quiet', '--initial-branch', branch);
    await clone.commit(files, 'Start');
    return clone;
  }

  static async from(url: string, ...options: string[]) {
    const clone = new Clone();
    await clone.git('clone', '--quiet', ...options, url, '.');
    return clone;
  }

  async bytes(args: string[], input: string | Buffer = '') {
    const options = { cwd: this.dir, env: GIT_ENV, encoding: 'buffer', maxBuffer: 2 ** 28 } as const;
    const running = promisify(execFile)('git', args, options);
    if (input.length > 0) running.child.stdin?.write(input);
    running.child.stdin?.end();
    return (await running).stdout;
  }

  async git(...args: string[]) {
    return (await this.bytes(args)).toString().trim();
  }

  /** What git told its user. */
  async said(...args: string[]) {
    return (await promisify(execFile)('git', args, { cwd: this.dir, env: GIT_ENV })).stderr;
  }

  /** A file given as null is removed. */
  async commit(files: Record<string, string | Buffer | null>, message = 'Change files') {
    for (const [path, content] of Object.entries(files)) {
      const file = join(this.dir, path);
      mkdirSync(dirname(file), { recursive: true });
      if (content === null) rmSync(file);
      else writeFileSync(file, content);
    }
    await this.git('add', '--all');
    await this.git('commit', '--quiet', '--allow-empty', '--message', message);
    return this.git('rev-parse', 'HEAD');
  }

  pack(commit: string, base?: string) {
    const revisions = base ? `${commit}\n^${base}\n` : `${commit}\n`;
    return this.bytes(['pack-objects', '--revs', '--thin', '--stdout', '--quiet'], revisions);
  }
}

/** A workspace's address, with the member's token where git would otherwise ask for it. */
export function gitUrl(person: Pick<Person, 'url' | 'token'>, workspace: { clonePath: string }) {
  return person.url.replace('//', `//member:${person.token}@`) + workspace.clonePath;
}

/** A workspace with one commit on `main`, and the clone that pushed it. */
export async function pushedWorkspace(
  owner: Person,
  name: string,
  files: Record<string, string | Buffer> = { 'README.md': '# Example\n' },
) {
  const workspace = await owner.api.workspaces.create({ name });
  const clone = await Clone.withFiles(files);
  const url = gitUrl(owner, workspace);
  await clone.git('push', url, 'main');
  return { id: workspace.id, workspace, clone, url };
}
