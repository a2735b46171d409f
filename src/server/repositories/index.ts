import type { Resources } from '../access/index.ts';
import { DAY, type Gate, type Job, type Module, type Platform } from '../platform/index.ts';
import { GitDoor } from './git-door.ts';
import { workspaceHandlers } from './handlers.ts';
import { Imports } from './imports.ts';
import { mirrorHandlers } from './mirror-handlers.ts';
import { Mirrors } from './mirrors.ts';
import { Repositories } from './repositories.ts';
import { gitRoutes } from './smart-http.ts';

export { blameLine, commitStarting, messageOfCommit } from './blame.ts';
export { advanceBranch, commitFile, untilAdvanced } from './branch-writes.ts';
export { applyChange, filesChanged } from './changes.ts';
export { mergeBaseOf, reaches, signatureOf, treeOf, writeCommit } from './commits.ts';
export { entryAt, readFile, readTree, streamBlob } from './files.ts';
export type { SeedFile } from './first-commit.ts';
export type { GitDoor } from './git-door.ts';
export { commitsOf } from './history.ts';
export { commitsLanded } from './landings.ts';
export { countBeyond, filesWithMarkers, heldBy, mergeTrees, statsBetween } from './merges.ts';
export type { Mirrors } from './mirrors.ts';
export { type PublishedCommit, readPublished, recordPublished } from './published-commits.ts';
export { RemoteBranch } from './remote-branch.ts';
export { discoverRoute } from './remote-discovery.ts';
export type { Repositories } from './repositories.ts';
export { MAX_PACK_BYTES, Repository } from './repository.ts';
export { signCommits } from './signing.ts';
export { repositoryMigrations } from './tables.ts';
export { editBranch, type Tree, writeBlobs } from './tree-edits.ts';

interface Parts {
  platform: Platform;
  gate: Gate;
  resources: Resources;
}

export function createRepositories(parts: Parts): {
  repositories: Repositories;
  mirrors: Mirrors;
  door: GitDoor;
  module: Module;
} {
  const { platform, resources } = parts;
  const repositories = new Repositories(platform, resources);
  const imports = new Imports(platform, repositories);
  const mirrors = new Mirrors(platform, resources, repositories);
  const door = new GitDoor({ ...parts, repositories });

  const removal: Job<{ id: string }> = {
    kind: 'repositories.remove',
    run: ({ id }) => repositories.of(id).remove(),
  };
  resources.on('workspace', {
    async purging(tx, ids): Promise<void> {
      for (const id of ids) await platform.jobs.enqueue(tx, removal, { id });
    },
  });

  const module: Module = {
    handlers: [
      ...workspaceHandlers(platform, repositories, imports),
      ...mirrorHandlers({ ...parts, repositories, imports, mirrors }),
    ],
    routes: gitRoutes({ ...parts, door }),
    jobs: [imports.job, mirrors.job, removal, compaction(platform, repositories)],
    start: () => repositories.reconcile(),
    stop: () => mirrors.stop(),
  };
  return { repositories, mirrors, door, module };
}

function compaction({ store, log }: Platform, repositories: Repositories): Job {
  return {
    kind: 'repositories.compact',
    everyMs: DAY,
    async run(_, signal): Promise<void> {
      const rows = await store.db.selectFrom('workspaces').select('id').where('is_empty', '=', 0).execute();
      for (const { id } of rows) {
        signal.throwIfAborted();
        const compacted = repositories.of(id).compact(signal);
        await compacted.catch((err: unknown) => log.warn({ err, id }, 'could not compact a repository'));
      }
    },
  };
}
