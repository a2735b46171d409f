import { appendFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { isReservedBranch } from '../../common/repositories/refs.ts';
import { INSIDE } from '../../common/supervisor/layout.ts';
import type { Answers, Requests } from '../../common/supervisor/protocol.ts';
import { environmentWith } from '../terminal/environment.ts';
import { AGENT_GIT_DIR, describePaths, entriesOf, git, submodulesOf, tryGit } from './git.ts';
import { takeHeadStart } from './head-start.ts';

/** Makes an empty repository that borrows the workspace's objects. This is all that `git init` needs to leave. */
export function createRepository(dir: string, files: Record<string, string> = {}): void {
  const all = {
    HEAD: 'ref: refs/heads/main\n',
    config: '[core]\n\trepositoryformatversion = 0\n\tbare = false\n',
    'objects/info/alternates': `${INSIDE.objects}\n`,
    'info/exclude': '',
    ...files,
  };
  for (const folder of ['refs/heads', 'hooks']) mkdirSync(`${dir}/${folder}`, { recursive: true });
  for (const [path, content] of Object.entries(all)) {
    mkdirSync(dirname(`${dir}/${path}`), { recursive: true });
    writeFileSync(`${dir}/${path}`, content);
  }
}

/** Makes the agent's checkout: the run's branch, beside the base branch to compare with. */
export async function checkOut(request: Requests['checkout']): Promise<Answers['checkout']> {
  const { base, baseBranch, branch, author, head = base, tags = '' } = request;
  createRepository(AGENT_GIT_DIR, {
    HEAD: `ref: refs/heads/${branch}\n`,
    'packed-refs': tags,
    [`refs/heads/${baseBranch}`]: `${base}\n`,
    [`refs/heads/${branch}`]: `${head}\n`,
    [`refs/remotes/origin/${baseBranch}`]: `${base}\n`,
  });
  const identity = `[user]\n\tname = ${quoted(author.name)}\n\temail = ${quoted(author.email)}\n`;
  appendFileSync(`${AGENT_GIT_DIR}/config`, identity + remoteConfigOf(request) + signingConfig());
  if ((await takeHeadStart()) !== head)
    await git(['-c', 'checkout.workers=0', 'read-tree', '--reset', '-u', head]);
  return { notices: await findUnfetched() };
}

/** As a fetch would. The agent's own copy of the branch moves only if that loses nothing and is not checked out. */
export async function offerBranch({ branch, commit }: Requests['offer']): Promise<void> {
  const quietly = ['-c', 'core.hooksPath=/dev/null', '-c', 'core.fsmonitor=false'];
  await git([...quietly, 'update-ref', `refs/remotes/origin/${branch}`, commit]);
  await tryGit([
    ...quietly,
    'fetch',
    '--no-auto-gc',
    '--no-write-fetch-head',
    '.',
    `${commit}:refs/heads/${branch}`,
  ]);
}

function remoteConfigOf({ origin, branch, baseBranch }: Requests['checkout']): string {
  if (!origin) return '';
  const remote = `[remote "origin"]\n\turl = ${quoted(origin)}\n\tfetch = +refs/heads/*:refs/remotes/origin/*\n`;
  // Otherwise `gh pr create` proposes it for the repository's default branch.
  const base = isReservedBranch(baseBranch)
    ? ''
    : `[branch ${quoted(branch)}]\n\tgh-merge-base = ${quoted(baseBranch)}\n`;
  return `${remote}${base}[push]\n\tdefault = current\n\tautoSetupRemote = true\n`;
}

/** The home may ask for signed commits. In an image that cannot sign, every commit would then fail. */
function signingConfig(): string {
  const folders = environmentWith({}).PATH?.split(':') ?? [];
  return folders.some((folder) => existsSync(`${folder}/ssh-keygen`)) ? '' : '[commit]\n\tgpgsign = false\n';
}

function quoted(value: string): string {
  return `"${value.replace(/["\\]/g, '\\$&').replace(/\p{Cc}/gu, ' ')}"`;
}

async function findUnfetched(): Promise<string[]> {
  const listing = await git(['ls-files', '--stage', '-z']);
  const submodules = submodulesOf(listing);
  const hasAttributes = listing.includes('.gitattributes\0');
  const pointers = hasAttributes ? entriesOf(await git(['ls-files', '-z', ':(attr:filter=lfs)'])) : [];
  return [
    submodules.length > 0 && `Submodules were not fetched, so they are empty: ${describePaths(submodules)}.`,
    pointers.length > 0 &&
      `Git LFS files were not fetched, so they are pointers: ${describePaths(pointers)}.`,
  ].filter((notice) => notice !== false);
}
