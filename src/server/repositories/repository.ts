import { existsSync } from 'node:fs';
import { appendFile, mkdir, mkdtemp, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { formatBytes } from '../../common/bytes.ts';
import { AetherError } from '../../common/errors.ts';
import { newId } from '../../common/ids.ts';
import { DIFF_OPTIONS, parseDiff } from '../../common/repositories/parse-diff.ts';
import {
  COMMIT_PATTERN,
  DEFAULT_BRANCH,
  isBranchName,
  RUN_BRANCH_PREFIX,
} from '../../common/repositories/refs.ts';
import { DIFF_LIMITS, type Diff } from '../../common/runs/diff.ts';
import { type Bytes, git, startGit } from './git.ts';
import { FLUSH, NO_COMMIT, packetLine } from './packet-lines.ts';

/** Refs that keep objects alive. Clients neither see nor push them. */
export const HIDDEN_REFS = 'refs/aether';

export const MAX_PACK_BYTES = 2 * 1024 ** 3;

const MAX_PACKED_TAGS = 50_000;

export interface IncomingWork {
  /** A run's branch, under `RUN_BRANCH_PREFIX`. */
  branch: string;
  /** What the branch is to point at. It need not descend from the branch's last commit. */
  commit: string;
  /** The output of `git pack-objects --revs --thin --stdout` given `<commit>` and `^<base>`. */
  pack: Uint8Array | Bytes;
  maxBytes?: number;
  signal?: AbortSignal;
}

/** A bare repository on the host. No agent ever writes to it, so running git in it is safe. */
export class Repository {
  readonly dir: string;
  /** What a sandbox mounts read-only and names in `objects/info/alternates`. Every user can read it. */
  readonly objectsDir: string;

  constructor(dir: string) {
    this.dir = dir;
    this.objectsDir = join(dir, 'objects');
  }

  exists(): boolean {
    return existsSync(this.dir);
  }

  /** Creates the repository, whole or not at all. If it exists, or another call wins, that one stays. */
  async init(): Promise<void> {
    await mkdir(dirname(this.dir), { recursive: true, mode: 0o700 });
    const draft = await mkdtemp(`${this.dir}.`);
    try {
      const options = ['--bare', '--quiet', '--template=', '--shared=0644', '--object-format=sha1'];
      await git(draft, ['init', ...options, `--initial-branch=${DEFAULT_BRANCH}`]);
      // Git syncs objects and refs, but not these, and without them it would not know the folder.
      for (const name of ['HEAD', 'config']) await appendFile(join(draft, name), '', { flush: true });
      await rename(draft, this.dir);
    } catch (error) {
      await rm(draft, { recursive: true, force: true });
      if (!this.exists()) throw error;
    }
  }

  remove(): Promise<void> {
    return rm(this.dir, { recursive: true, force: true, maxRetries: 3 });
  }

  /** Packs loose objects, if git finds that worth while. */
  async compact(signal: AbortSignal): Promise<void> {
    await git(this.dir, ['gc', '--auto', '--quiet'], { signal });
  }

  /** HEAD is what a clone checks out, and what git refuses to let a push delete. */
  async pointHeadAt(branch: string): Promise<void> {
    const ref = refOf(branch);
    const head = await readFile(join(this.dir, 'HEAD'), 'utf8');
    if (head === `ref: ${ref}\n`) return;
    // `git symbolic-ref` neither syncs nor waits for another writer's lock.
    const draft = join(this.dir, `HEAD.${newId()}`);
    await writeFile(draft, `ref: ${ref}\n`, { flush: true });
    await rename(draft, join(this.dir, 'HEAD'));
  }

  /** The commit at the tip of a branch, or null if there is no such branch. */
  async resolveBranch(branch: string): Promise<string | null> {
    return this.resolveRef(refOf(branch));
  }

  async resolveRef(ref: string): Promise<string | null> {
    const listing = await git(this.dir, [
      'for-each-ref',
      '--count=1',
      '--format=%(objectname) %(refname)',
      ref,
    ]);
    const [commit = null, found] = listing.slice(0, -1).split(' ');
    return found === ref ? commit : null;
  }

  /** The tags, as lines of a `packed-refs` file. */
  packedTags(): Promise<string> {
    return git(this.dir, [
      'for-each-ref',
      `--count=${MAX_PACKED_TAGS}`,
      '--format=%(objectname) %(refname)',
      'refs/tags/',
    ]);
  }

  /** Points a branch at `to` if it is at `from`, or if null does not exist. False if it is somewhere else. */
  async swapBranch(branch: string, from: string | null, to: string): Promise<boolean> {
    try {
      await git(this.dir, ['update-ref', refOf(branch), checked(to), from ? checked(from) : NO_COMMIT]);
      return true;
    } catch (error) {
      const tip = await this.resolveBranch(branch);
      if (tip === from) throw error;
      return tip === to;
    }
  }

  /** Keeps a commit and all that it reaches, whatever is pushed later, until `release(holder)`. */
  async hold(holder: string, commit: string): Promise<void> {
    await git(this.dir, ['update-ref', holdOf(holder), checked(commit)]);
  }

  /** Releases every holder whose name starts so. */
  async releaseAll(prefix: string): Promise<void> {
    if (!this.exists()) return;
    const input = await git(this.dir, ['for-each-ref', '--format=delete %(refname)', `${holdOf(prefix)}*`]);
    await git(this.dir, ['update-ref', '--stdin'], { input });
  }

  /** Releasing what is not held, or in a repository that has been purged, changes nothing. */
  async release(holder: string): Promise<void> {
    if (this.exists()) await git(this.dir, ['update-ref', '-d', holdOf(holder)]);
  }

  /**
   * Takes an untrusted pack and moves one run branch. The objects wait in quarantine until they have passed
   * fsck and the commit's history is whole, so a refusal (`git_failed`, `too_large`) leaves nothing behind.
   */
  async acceptPack({ branch, commit, pack, maxBytes = MAX_PACK_BYTES, signal }: IncomingWork): Promise<void> {
    const ref = runRefOf(branch);
    const before = (await this.resolveBranch(branch)) ?? NO_COMMIT;
    const command = packetLine(`${before} ${checked(commit)} ${ref}\0report-status side-band-64k`) + FLUSH;
    async function* request(): Bytes {
      yield Buffer.from(command);
      yield* pack instanceof Uint8Array ? [pack] : pack;
    }
    const report = await git(this.dir, ['receive-pack', '--stateless-rpc', this.dir], {
      input: request(),
      config: [
        ['receive.maxInputSize', String(maxBytes)],
        ['receive.denyNonFastForwards', 'false'],
        ['receive.autogc', 'false'],
      ],
      signal,
    });
    // The report also quotes names from the pack, so only the ref itself is believed.
    if ((await this.resolveBranch(branch)) !== commit) throw refusalOf(report, maxBytes);
  }

  async pointRunBranch(branch: string, commit: string): Promise<void> {
    await git(this.dir, ['update-ref', runRefOf(branch), checked(commit)]);
  }

  /** Removing a branch that does not exist changes nothing. */
  async removeRunBranch(branch: string): Promise<void> {
    if (this.exists()) await git(this.dir, ['update-ref', '-d', runRefOf(branch)]);
  }

  /** What changed between two commits, file by file. */
  async diff(from: string, to: string, signal?: AbortSignal, paths: string[] = []): Promise<Diff> {
    const args = ['--literal-pathspecs', 'diff', ...DIFF_OPTIONS, checked(from), checked(to), '--', ...paths];
    const running = startGit(this.dir, args, { signal });
    const chunks: Buffer[] = [];
    let size = 0;
    running.output.on('data', (chunk: Buffer) => {
      chunks.push(chunk);
      size += chunk.length;
      if (size > DIFF_LIMITS.totalBytes) running.stop();
    });
    await running.finished.catch((error: unknown) => {
      if (size <= DIFF_LIMITS.totalBytes) throw error;
    });
    return parseDiff(Buffer.concat(chunks).toString(), size > DIFF_LIMITS.totalBytes);
  }
}

function refOf(branch: string): string {
  if (!isBranchName(branch))
    throw new AetherError('invalid_input', `"${branch}" is not a valid branch name.`);
  return `refs/heads/${branch}`;
}

function runRefOf(branch: string): string {
  if (branch.startsWith(RUN_BRANCH_PREFIX)) return refOf(branch);
  throw new AetherError(
    'invalid_input',
    `A run's branch starts with ${RUN_BRANCH_PREFIX}, unlike "${branch}".`,
  );
}

function holdOf(holder: string): string {
  return `${HIDDEN_REFS}/holds/${holder}`;
}

function checked(commit: string): string {
  if (COMMIT_PATTERN.test(commit) && commit !== NO_COMMIT) return commit;
  throw new AetherError('invalid_input', 'A commit must be given as its 40 hex digits.');
}

function refusalOf(report: string, maxBytes: number): AetherError {
  if (report.includes('pack exceeds maximum allowed size')) {
    return new AetherError('too_large', `The run's changes are larger than ${formatBytes(maxBytes)}.`, {
      remedy: 'Remove or ignore the largest new files, then try again.',
    });
  }
  const reason = report.match(/(?:error|fatal): (.+)/)?.[1] ?? report.match(/ng \S+ (.+)/)?.[1];
  return new AetherError('git_failed', `Git refused the run's changes: ${reason ?? 'they are incomplete'}.`);
}
