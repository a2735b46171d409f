import { AetherError } from '../../common/errors.ts';
import { operations } from '../../common/operations/index.ts';
import type { Branch } from '../../common/operations/workspaces.ts';
import { isReservedBranch, PROPOSAL_PREFIX } from '../../common/repositories/refs.ts';
import {
  type Call,
  type Caller,
  type Handler,
  implement,
  MEMBER,
  may,
  offsetOf,
  type Page,
  type PageRequest,
  type Platform,
} from '../platform/index.ts';
import { readFile, readTree } from './files.ts';
import { branchesOf, commitsOf } from './history.ts';
import type { Imports } from './imports.ts';
import { readMirror, saveMirror } from './mirror-records.ts';
import { type Repositories, refuseSecondOfName } from './repositories.ts';
import { findLines, findPaths } from './searching.ts';

const { workspaces } = operations;

export function workspaceHandlers(
  platform: Platform,
  repositories: Repositories,
  imports: Imports,
): Handler[] {
  const { store } = platform;
  return [
    implement(workspaces.create, {
      effect: 'write',
      needs: () => MEMBER,
      async run({ input, caller, transact, audit }) {
        if (input.mirror && input.url === undefined) {
          throw new AetherError('invalid_input', 'mirror: needs the url of a remote to follow.');
        }
        const remote = input.url === undefined ? undefined : await imports.check(input.url, caller);
        if (remote) audit({ remote: remote.location, mirror: input.mirror });
        return transact(async (tx) => {
          const id = await repositories.insert(tx, caller, input.name);
          await refuseSecondOfName(tx, caller, id);
          if (remote) await imports.begin(tx, id, remote, caller);
          if (remote && input.mirror) await saveMirror(platform, tx, { id, remote, author: caller });
          return repositories.show(tx, caller, id);
        });
      },
    }),

    implement(workspaces.list, {
      effect: 'read',
      needs: () => MEMBER,
      run: ({ input, caller }) => repositories.list(caller, input),
    }),

    implement(workspaces.get, {
      effect: 'read',
      needs: ({ id }) => may('view', 'workspace', id),
      run: ({ input, caller }) => repositories.show(store.db, caller, input.id),
    }),

    implement(workspaces.update, {
      effect: 'write',
      needs: ({ id }) => may('manage', 'workspace', id),
      async run({ input: { id, baseBranch }, caller, transact, audit }) {
        if (isReservedBranch(baseBranch)) {
          throw new AetherError('invalid_input', "A run's branch cannot be the base branch.", {
            remedy: 'Merge it into another branch, and push that.',
          });
        }
        await tipOf(repositories, caller, id, baseBranch);
        audit({ baseBranch });
        await transact((tx) => repositories.change(tx, id, { base_branch: baseBranch }));
        await repositories.followRefs(id);
        return repositories.show(store.db, caller, id);
      },
    }),

    implement(workspaces.retry, {
      effect: 'write',
      needs: ({ id }) => may('manage', 'workspace', id),
      async run({ input: { id, url }, caller, transact, audit }) {
        const remote = await imports.check(url, caller);
        audit({ remote: remote.location });
        return transact(async (tx) => {
          await store.lock(tx, `workspace:${id}`);
          if ((await repositories.get(id, tx)).state !== 'failed') {
            throw new AetherError('conflict', 'Only an import that has failed can be tried again.');
          }
          await imports.begin(tx, id, remote, caller);
          if (await readMirror(tx, id)) await saveMirror(platform, tx, { id, remote, author: caller });
          return repositories.show(tx, caller, id);
        });
      },
    }),

    ...historyHandlers(repositories),
    ...searchHandlers(repositories),
    ...fileHandlers(repositories),
  ];
}

function fileHandlers(repositories: Repositories): Handler[] {
  return [
    implement(workspaces.files, {
      effect: 'read',
      needs: ({ id }) => may('view', 'workspace', id),
      async run({ input, caller }) {
        const { empty, baseBranch } = await repositories.get(input.id);
        if (empty && input.branch === undefined) return pageFrom([], input);
        const tip = await tipOf(repositories, caller, input.id, input.branch ?? baseBranch);
        const entries = await readTree(repositories.of(input.id), tip, input.path.replace(/\/$/, ''));
        return pageFrom(entries.slice(offsetOf(input)), input);
      },
    }),

    implement(workspaces.file, {
      effect: 'read',
      needs: ({ id }) => may('view', 'workspace', id),
      async run({ input: { id, path, branch }, caller }) {
        const tip = await tipOf(repositories, caller, id, branch ?? (await repositories.get(id)).baseBranch);
        const { bytes } = await readFile(repositories.of(id), tip, path);
        return { body: bytes, contentType: 'application/octet-stream', filename: path.split('/').at(-1) };
      },
    }),
  ];
}

function searchHandlers(repositories: Repositories): Handler[] {
  async function commitOf({
    input,
    caller,
  }: Call<{ id: string; branch?: string | undefined }>): Promise<string> {
    return tipOf(
      repositories,
      caller,
      input.id,
      input.branch ?? (await repositories.get(input.id)).baseBranch,
    );
  }
  return [
    implement(workspaces.find, {
      effect: 'read',
      needs: ({ id }) => may('view', 'workspace', id),
      run: async (call) =>
        findPaths(repositories.of(call.input.id), await commitOf(call), call.input, call.signal),
    }),
    implement(workspaces.search, {
      effect: 'read',
      needs: ({ id }) => may('view', 'workspace', id),
      run: async (call) =>
        findLines(repositories.of(call.input.id), await commitOf(call), call.input, call.signal),
    }),
  ];
}

function historyHandlers(repositories: Repositories): Handler[] {
  return [
    implement(workspaces.branches, {
      effect: 'read',
      needs: ({ id }) => may('view', 'workspace', id),
      async run({ input, caller }) {
        const skip = offsetOf(input);
        const { empty, baseBranch } = await repositories.get(input.id);
        const tips = empty ? [] : await branchesOf(repositories.of(input.id));
        const hidden = new Set(await repositories.hiddenFrom(caller, input.id));
        const branches = tips
          .filter(({ name }) => !hidden.has(name))
          .map((tip): Branch => ({ ...tip, kind: kindOf(tip.name, baseBranch) }))
          .sort((a, b) => Number(b.kind === 'base') - Number(a.kind === 'base'));
        return pageFrom(branches.slice(skip), input);
      },
    }),

    implement(workspaces.commits, {
      effect: 'read',
      needs: ({ id }) => may('view', 'workspace', id),
      async run({ input, caller, signal }) {
        const range = { skip: offsetOf(input), count: input.limit + 1, path: input.path, signal };
        const { empty, baseBranch } = await repositories.get(input.id);
        if (empty && input.branch === undefined) return pageFrom([], input);
        const tip = await tipOf(repositories, caller, input.id, input.branch ?? baseBranch);
        return pageFrom(await commitsOf(repositories.of(input.id), tip, range), input);
      },
    }),
  ];
}

async function tipOf(
  repositories: Repositories,
  viewer: Caller,
  id: string,
  branch: string,
): Promise<string> {
  const tip = await repositories.tipFor(viewer, id, branch);
  if (tip) return tip;
  throw new AetherError('not_found', `The workspace has no branch named "${branch}".`, {
    remedy: 'Check the name, or push the branch first.',
  });
}

function kindOf(name: string, baseBranch: string): Branch['kind'] {
  if (name === baseBranch) return 'base';
  if (name.startsWith(PROPOSAL_PREFIX)) return 'proposal';
  return isReservedBranch(name) ? 'run' : 'other';
}

/** `items` start at the request's cursor. */
function pageFrom<Item>(items: Item[], request: PageRequest): Page<Item> {
  const { limit } = request;
  const nextCursor = items.length > limit ? String(offsetOf(request) + limit) : null;
  return { items: items.slice(0, limit), nextCursor };
}
