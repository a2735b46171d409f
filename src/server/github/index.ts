import type { Module } from '../platform/index.ts';
import { absentAccount } from './accounts.ts';
import { Connecting } from './connecting.ts';
import { followPulls } from './following.ts';
import { accountHandlers, pullHandlers } from './handlers.ts';
import type { Parts } from './parts.ts';
import { Site } from './site.ts';
import { repositoryOf } from './work.ts';

export { GitHubApi } from './api.ts';
export { Site } from './site.ts';
export { githubMigrations } from './tables.ts';

const WITH_ACCOUNT =
  'A private repository is fetched with the GitHub account of whoever gave its address. They can connect GitHub in Settings, or someone who has can give the address again.';

export function createGitHub(given: Omit<Parts, 'site'>): Module {
  const site = new Site(given.platform.config);
  const parts = { ...given, site };
  const connecting = new Connecting(parts);

  given.repositories.lender = async (loan) => {
    if (!site.repositoryAt(loan.location)) return undefined;
    return { authorization: (await absentAccount(parts, loan))?.authorization ?? null, remedy: WITH_ACCOUNT };
  };
  given.runs.nameOrigins(async (workspaceId) => {
    const repository = await repositoryOf(parts, workspaceId);
    return repository && `${site.url}/${repository}.git`;
  });

  return {
    handlers: [...accountHandlers(parts, connecting), ...pullHandlers(parts)],
    jobs: [connecting.job, ...followPulls(parts)],
  };
}
