import * as z from 'zod';
import { noun } from './contract.ts';
import { idOf, timestamp } from './fields.ts';
import { commit, commitId, remoteUrl } from './workspaces.ts';

const rewrite = z.object({
  commit: z.string().describe("What the remote's branch points at"),
  lost: z.array(commit).describe('The newest of the commits that the base would lose'),
  lostCount: z.int(),
  gainedCount: z.int(),
});

const revision = z.object({
  commit: z.string(),
  commits: z.array(commit).describe('The newest'),
  commitCount: z.int(),
  entries: z.array(z.string()).describe("The first names at its top. A folder's ends in a slash"),
});

const mirror = z.object({
  state: z.enum(['off', 'unreviewed', 'current', 'failed', 'rewritten']),
  fetching: z.boolean(),
  url: z.string().nullable().describe('Without credentials'),
  branch: z.string().describe('The base branch, which only the remote moves'),
  intervalMinutes: z.int().nullable(),
  fetchedAt: timestamp.nullable().describe('When a fetch last succeeded'),
  failure: z.object({ message: z.string(), remedy: z.string().optional() }).nullable(),
  rewrite: rewrite
    .nullable()
    .describe('A change of the remote that is no fast-forward, and waits for an admin'),
  revision: revision.nullable().describe('What an import has fetched, until someone accepts it'),
});
export type Mirror = z.infer<typeof mirror>;

const target = z.object({ id: idOf('workspace') });

const mirrors = noun('mirrors', {
  get: {
    route: 'GET /workspaces/{id}/mirror',
    summary: 'Show whether a workspace follows a remote, and how its last fetch went',
    input: target,
    output: mirror,
  },
  set: {
    route: 'PUT /workspaces/{id}/mirror',
    summary: 'Have a workspace follow a remote, or change its address or how often it is fetched',
    input: target.extend({
      url: remoteUrl.optional().describe('An http or https address; its credentials are kept encrypted'),
      intervalMinutes: z.int().min(1).max(1440).optional().describe('5 at first'),
    }),
    output: mirror,
  },
  fetch: {
    route: 'POST /workspaces/{id}/mirror/fetch',
    summary: 'Fetch from the remote now. A fetch that takes over 30 seconds goes on after the answer',
    input: target,
    output: mirror,
  },
  accept: {
    route: 'POST /workspaces/{id}/mirror/accept',
    summary:
      "Move the base to an import's revision, or to the remote's rewritten history. What it loses is kept on a branch",
    input: target.extend({
      commit: commitId.describe('`revision.commit` or `rewrite.commit`, as you reviewed it'),
    }),
    output: mirror.extend({
      keptOn: z.string().nullable().describe('The branch that has the old history, if there was any'),
    }),
    cli: { args: ['commit'] },
  },
  stop: {
    route: 'DELETE /workspaces/{id}/mirror',
    summary: 'Stop following the remote, and delete its credentials. Every branch stays',
    input: target,
    output: mirror,
  },
});

export const mirrorOperations = { mirrors };
