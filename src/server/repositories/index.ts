// The module's `Repositories` service gives `repositories.of(workspaceId): Repository`, and
// `repositories.get(workspaceId): Promise<{ state, baseBranch }>`. A launch resolves `baseBranch` with
// `resolveBranch`, then holds that commit under the run's id.
export { type IncomingWork, MAX_PACK_BYTES, Repository } from './repository.ts';
