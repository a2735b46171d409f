import * as z from 'zod';
import { noun } from './contract.ts';
import { idOf, name, noInput, pageFields, pageOf, person, timestamp } from './fields.ts';
import { commitId, workspace } from './workspaces.ts';

const problem = z.object({ message: z.string(), remedy: z.string().optional() });

const identity = z.object({
  name: z.string(),
  email: z.string(),
  chosen: z.boolean().describe('If not, these are the name and address that you sign in with'),
});
export type GitIdentity = z.infer<typeof identity>;

const status = z.object({
  host: z.string(),
  account: z
    .object({
      login: z.string(),
      url: z.string(),
      fingerprint: z.string().describe('Of the signing key, which GitHub has confirmed'),
      connectedAt: timestamp,
    })
    .nullable(),
  device: z
    .object({ code: z.string(), url: z.string(), expiresAt: timestamp })
    .nullable()
    .describe('While a login waits for you to enter this code at this address'),
  failure: problem.nullable().describe('Why the last login did not finish'),
  warning: problem.nullable().describe('Why GitHub would not show your commits as verified'),
});
export type GitHubStatus = z.infer<typeof status>;

const repository = z.object({
  fullName: z.string(),
  description: z.string().nullable(),
  private: z.boolean(),
  archived: z.boolean(),
  canPush: z.boolean(),
  pushedAt: timestamp.nullable(),
});
export type GitHubRepository = z.infer<typeof repository>;

const check = z.object({
  name: z.string(),
  state: z.enum(['pending', 'passed', 'failed', 'skipped']),
  summary: z.string().nullable(),
  url: z.string().nullable(),
});
export type Check = z.infer<typeof check>;

const pullRequest = z.object({
  number: z.int(),
  url: z.string(),
  title: z.string(),
  state: z.enum(['draft', 'open', 'merged', 'closed']),
  branch: z.string(),
  base: z.string(),
  commit: z.string().describe('Its head on GitHub, which the checks are about'),
  outdated: z.boolean().describe('Whether there is newer work than it has'),
  checks: z.array(check),
  publishedBy: person,
  checkedAt: timestamp.describe('When GitHub last answered'),
  problem: problem.nullable().describe('Why it has not answered since'),
});
export type PullRequest = z.infer<typeof pullRequest>;

const publication = z.object({
  repository: z.string().nullable().describe('Null unless the workspace mirrors one on GitHub'),
  ready: z
    .object({ commit: z.string(), base: z.string(), title: z.string(), body: z.string() })
    .nullable()
    .describe('The work that publishing would send, and the words that it would use'),
  pullRequest: pullRequest.nullable(),
});
export type Publication = z.infer<typeof publication>;

const work = z.object({ id: idOf('resource').describe('A run or a mission') });

const github = noun('github', {
  status: {
    route: 'GET /github',
    summary: 'Show which GitHub account you have connected, or the login that waits for you',
    input: noInput,
    output: status,
  },
  connect: {
    route: 'POST /github/connection',
    summary:
      'Log in to GitHub in your environment, and set up git and signing. A login finishes by itself once you approve it',
    input: noInput,
    output: status,
  },
  disconnect: {
    route: 'DELETE /github/connection',
    summary: 'Log out of GitHub in your environment, and have the server forget your token and key',
    input: noInput,
    output: status,
  },
  identity: {
    route: 'GET /git-identity',
    summary: 'Show the name and address that your commits carry',
    input: noInput,
    output: identity,
    cli: false,
  },
  setIdentity: {
    route: 'PUT /git-identity',
    summary: 'Set the name and address that your commits carry',
    input: z.object({
      name: name
        .regex(/^[^<>]*[\p{L}\p{N}][^<>]*$/u, 'must have a letter or digit, and no < or >')
        .optional(),
      email: z
        .string()
        .trim()
        .max(254)
        .regex(/^[^\s<>@\p{Cc}]+@[^\s<>@\p{Cc}]+$/u, 'must be an email address')
        .optional(),
    }),
    output: identity,
    cli: false,
  },
  repositories: {
    route: 'GET /github/repositories',
    summary: 'List the GitHub repositories that you can read, the last pushed to first',
    input: z.object({
      search: z.string().trim().max(300).optional().describe('Words of its name or description'),
      ...pageFields,
    }),
    output: pageOf(repository),
    cli: { args: ['search'], columns: ['fullName', 'private', 'pushedAt', 'description'] },
  },
  import: {
    route: 'POST /github/imports',
    summary:
      'Fetch a GitHub repository into a new mirrored workspace, which stays empty until `mirrors accept` takes the revision',
    input: z.object({
      repository: z.string().trim().min(1).max(300).describe('OWNER/NAME, or its address'),
      name: name.optional().describe("The workspace's; the repository's unless given"),
    }),
    output: workspace,
  },
  pullRequest: {
    route: 'GET /github/pull-requests/{id}',
    summary: "Show a run's or a mission's pull request and its checks, as GitHub last told them",
    input: work,
    output: publication,
  },
  publish: {
    route: 'POST /github/pull-requests/{id}',
    summary: "Push a run or a mission's proposal with signed commits, and open or update its pull request",
    input: work.extend({
      title: z.string().trim().min(1).max(256).optional().describe('Of a new pull request'),
      body: z.string().max(65_000).optional().describe('Of a new pull request'),
      draft: z.boolean().default(false).describe('Open the pull request as a draft'),
      commit: commitId.optional().describe('Refuse unless this is still the work'),
    }),
    output: publication,
  },
  refresh: {
    route: 'POST /github/pull-requests/{id}/refresh',
    summary: 'Ask GitHub about the pull request now, with your own account',
    input: work,
    output: publication,
  },
});

export const githubOperations = { github };
