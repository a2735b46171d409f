// Finding a repository on GitHub, and importing it.
import * as z from 'zod';
import { AetherError } from '../../common/errors.ts';
import type { GitHubRepository } from '../../common/operations/github.ts';
import { isBranchName, isReservedBranch } from '../../common/repositories/refs.ts';
import { type Call, MINUTE, type Page, type PageRequest } from '../platform/index.ts';
import { ownAccount } from './accounts.ts';
import { type GitHubApi, isRefusal, PAGE_SIZE } from './api.ts';
import type { Parts } from './parts.ts';

/** One request reads this many of GitHub's pages at most, and its cursor leads on from there. */
const MOST_PAGES = 30;

const repository = z.object({
  name: z.string(),
  full_name: z.string(),
  description: z.string().nullable(),
  private: z.boolean(),
  archived: z.boolean().default(false),
  clone_url: z.string(),
  default_branch: z.string(),
  pushed_at: z.iso.datetime().nullable(),
  permissions: z.object({ push: z.boolean() }).optional(),
});
const repositories = z.array(repository);
type Repository = z.infer<typeof repository>;

/** GitHub's own search leaves out what a member only collaborates on, so their list is filtered here. */
export async function listRepositories(
  parts: Parts,
  { input, caller, signal }: Call<PageRequest & { search?: string | undefined }>,
): Promise<Page<GitHubRepository>> {
  const { search = '', limit, cursor = '0' } = input;
  if (!/^\d{1,9}$/.test(cursor))
    throw new AetherError('invalid_input', 'cursor: not one that this list gave out.');
  const { api } = await ownAccount(parts, caller, signal);
  const named = parts.site.repositoryNamed(search);
  const words = (named ?? search).toLowerCase().split(/\s+/);
  const items: GitHubRepository[] = [];
  let place = Number(cursor);
  for (let pages = 0; pages < MOST_PAGES; pages++) {
    const page = Math.floor(place / PAGE_SIZE) + 1;
    const path = `/user/repos?sort=pushed&per_page=${PAGE_SIZE}&page=${page}`;
    const { body, hasNext } = await api.get(path, repositories, MINUTE);
    for (const found of body.slice(place % PAGE_SIZE)) {
      if (items.length === limit) return { items, nextCursor: String(place) };
      const text = `${found.full_name} ${found.description ?? ''}`.toLowerCase();
      if (words.every((word) => text.includes(word))) items.push(shown(found));
      place++;
    }
    // A page may be short and yet not the last, where single sign-on hides some.
    place = page * PAGE_SIZE;
    if (hasNext) continue;
    // Anyone's public repository can be imported by its name.
    const isListed = items.some(({ fullName }) => fullName.toLowerCase() === named?.toLowerCase());
    const other = named && cursor === '0' && !isListed && (await findRepository(api, named));
    const rest = items.filter(({ fullName }) => !other || fullName !== other.full_name);
    return { items: other ? [shown(other), ...rest] : items, nextCursor: null };
  }
  return { items, nextCursor: String(place) };
}

/** Gives the new workspace's id. */
export async function importRepository(
  parts: Parts,
  call: Call<{ repository: string; name?: string | undefined }>,
): Promise<string> {
  const { site, mirrors } = parts;
  const { input, caller, signal } = call;
  const fullName = site.repositoryNamed(input.repository);
  if (!fullName)
    throw new AetherError('invalid_input', `repository: must be OWNER/NAME, or an address at ${site.host}.`);
  const { api } = await ownAccount(parts, caller, signal);
  const found = await requireRepository(parts, api, fullName);
  const { clone_url: location, default_branch: branch } = found;
  if (!isBranchName(branch) || isReservedBranch(branch)) {
    throw new AetherError('conflict', `The default branch of ${fullName} has a name that is kept for runs.`, {
      remedy: 'Choose another default branch on GitHub.',
    });
  }
  call.audit({ remote: location, mirror: true });
  return mirrors.importForReview(call, { name: input.name ?? found.name, location, branch });
}

export async function requireRepository(
  { site }: Parts,
  api: GitHubApi,
  fullName: string,
): Promise<Repository> {
  const found = await findRepository(api, fullName);
  if (!found) {
    throw new AetherError('not_found', `Your GitHub account sees no repository named ${fullName}.`, {
      remedy: 'Check the name. If it is private, ask for access, and its organisation to allow GitHub CLI.',
    });
  }
  if (site.repositoryAt(found.clone_url)) return found;
  throw new AetherError(
    'connection_failed',
    `GitHub says that ${fullName} is somewhere other than ${site.url}.`,
    {
      remedy: 'Ask whoever runs this server to check AETHER_GITHUB_URL.',
    },
  );
}

async function findRepository(api: GitHubApi, fullName: string): Promise<Repository | undefined> {
  try {
    return (await api.get(`/repos/${fullName}`, repository)).body;
  } catch (error) {
    if (isRefusal(error, 404)) return undefined;
    throw error;
  }
}

function shown({
  full_name,
  description,
  archived,
  permissions,
  pushed_at,
  ...found
}: Repository): GitHubRepository {
  const canPush = permissions?.push ?? false;
  return { fullName: full_name, description, private: found.private, archived, canPush, pushedAt: pushed_at };
}
