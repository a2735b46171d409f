// Pull requests and their checks, as GitHub tells them.
import * as z from 'zod';
import type { Check, PullRequest } from '../../common/operations/github.ts';
import { commitId } from '../../common/operations/workspaces.ts';
import type { GitHubApi } from './api.ts';

const MAX_TEXT_LENGTH = 300;

const text = z.string().transform((said) => said.slice(0, MAX_TEXT_LENGTH).replace(/\p{Cc}/gu, ' '));
const link = z.url({ protocol: /^https?$/ });
/** Whoever can report a check chooses its link. */
const anyLink = link.nullable().catch(null);

const pull = z.object({
  number: z.int(),
  html_url: link,
  title: text,
  state: z.enum(['open', 'closed']),
  draft: z.boolean().default(false),
  merged_at: z.string().nullable(),
  /** Until it is merged, this is GitHub's trial merge. */
  merge_commit_sha: commitId.nullable().catch(null),
  /** A list leaves this out. */
  commits: z.int().min(0).default(0),
  head: z.object({ sha: commitId }),
  base: z.object({ ref: z.string() }),
});
export type Pull = z.infer<typeof pull>;

const checkRuns = z
  .object({
    check_runs: z.array(
      z.object({
        name: text,
        conclusion: z.string().nullable(),
        html_url: anyLink,
        output: z.object({ title: text.nullable() }),
      }),
    ),
  })
  .transform((page) => page.check_runs);

const statuses = z
  .object({
    statuses: z.array(
      z.object({ context: text, state: z.string(), description: text.nullable(), target_url: anyLink }),
    ),
  })
  .transform((page) => page.statuses);

/** Of a check run's conclusion, or a status's state. Any other is a failure. */
const CHECK_STATES: Record<string, Check['state']> = {
  pending: 'pending',
  success: 'passed',
  neutral: 'skipped',
  skipped: 'skipped',
  stale: 'skipped',
};
const CHECK_ORDER: Check['state'][] = ['failed', 'pending', 'passed', 'skipped'];

export function stateOf({ merged_at, state, draft }: Pull): PullRequest['state'] {
  if (merged_at) return 'merged';
  return state === 'open' && draft ? 'draft' : state;
}

export async function getPull(api: GitHubApi, repository: string, number: number): Promise<Pull> {
  return (await api.get(`/repos/${repository}/pulls/${number}`, pull)).body;
}

/** The newest from a branch of the repository itself. */
export async function findPull(
  api: GitHubApi,
  repository: string,
  { branch, state }: { branch: string; state: 'open' | 'all' },
): Promise<Pull | undefined> {
  const query = new URLSearchParams({ head: `${repository.split('/')[0]}:${branch}`, state, per_page: '1' });
  return (await api.get(`/repos/${repository}/pulls?${query}`, z.array(pull))).body[0];
}

export function createPull(
  api: GitHubApi,
  repository: string,
  fields: { title: string; body: string; head: string; base: string; draft: boolean },
): Promise<Pull> {
  return api.post(`/repos/${repository}/pulls`, fields, pull);
}

/** GitHub has two kinds: check runs, and the statuses that older services report. Failures come first. */
export async function checksOf(api: GitHubApi, repository: string, commit: string): Promise<Check[]> {
  const path = `/repos/${repository}/commits/${commit}`;
  const stateFor = (word: string | null): Check['state'] => CHECK_STATES[word ?? 'pending'] ?? 'failed';
  const runs = await api.list(`${path}/check-runs`, checkRuns);
  const reported = await api.list(`${path}/status`, statuses);
  return [
    ...runs.map((run) => ({
      name: run.name,
      state: stateFor(run.conclusion),
      summary: run.output.title,
      url: run.html_url,
    })),
    ...reported.map((status) => ({
      name: status.context,
      state: stateFor(status.state),
      summary: status.description,
      url: status.target_url,
    })),
  ].sort(
    (a, b) => CHECK_ORDER.indexOf(a.state) - CHECK_ORDER.indexOf(b.state) || a.name.localeCompare(b.name),
  );
}
