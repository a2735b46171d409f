import type { Module } from '../platform/index.ts';
import { type Runtimes, sandboxHandlers } from '../sandboxes/index.ts';
import { agentHandlers } from './agents/handlers.ts';
import { copyRemoval } from './agents/lending/copies.ts';
import { lendingHandlers } from './agents/lending/handlers.ts';
import { setupHandlers } from './agents/setup/handlers.ts';
import { Installations } from './agents/setup/installations.ts';
import { tellOwner } from './announcements.ts';
import { boardChannel } from './board/channel.ts';
import { boardHandler } from './board/columns.ts';
import { changesChannel } from './changes/channel.ts';
import { changeHandlers } from './changes/handlers.ts';
import { reconcileMerges, watchMerges } from './changes/merged.ts';
import { watchSquashes } from './changes/squashes.ts';
import { controlHandlers } from './controls.ts';
import { Drivers } from './driving/drivers.ts';
import { runHandlers } from './handlers.ts';
import { watchRemovals } from './leaving.ts';
import { closedBranches } from './listing.ts';
import { ManagedRuns } from './managing.ts';
import type { Parts } from './parts.ts';
import { settingsHandlers } from './settings/handlers.ts';
import { forgetTerms } from './settings/terms.ts';
import { variableHandlers } from './settings/variables.ts';
import { terminalChannel } from './terminal.ts';
import { terminalHandlers } from './terminal-handlers.ts';
import { watchTrash } from './trash.ts';
import { UnattendedRuns } from './unattended.ts';
import { RunVisits } from './visits.ts';

export type { ManagedRun, ManagedRuns, PinnedAgent } from './managing.ts';
export { titleOf } from './names.ts';
export { runMigrations } from './tables.ts';
export type { PinnedLaunch, UnattendedRuns } from './unattended.ts';
export type { RunVisits } from './visits.ts';

export function createRuns(given: Omit<Parts, 'listeners' | 'installations'> & { runtime: Runtimes }): {
  runs: ManagedRuns;
  visits: RunVisits;
  unattended: UnattendedRuns;
  module: Module;
} {
  const { store } = given.platform;
  const installations = new Installations(given);
  const parts = { ...given, installations, listeners: [tellOwner, forgetTerms] };
  const merges = watchMerges(parts);
  watchRemovals(parts);
  const drivers = new Drivers(parts);
  given.repositories.hideBranches((viewer, workspaceId) => closedBranches(store.db, viewer, workspaceId));
  const module: Module = {
    handlers: [
      ...agentHandlers(parts),
      ...setupHandlers(parts),
      ...lendingHandlers(parts),
      ...sandboxHandlers(parts, () => given.runtime.chosen()),
      ...runHandlers(parts, drivers),
      ...terminalHandlers(parts),
      boardHandler(parts),
      ...controlHandlers(parts),
      ...settingsHandlers(parts),
      ...changeHandlers(parts, merges.recovery),
      ...variableHandlers(parts),
    ],
    channels: [terminalChannel(parts), changesChannel(parts), boardChannel(given.platform)],
    jobs: [watchTrash(parts), ...merges.jobs, watchSquashes(parts), copyRemoval(parts)],
    async start(): Promise<void> {
      await reconcileMerges(parts);
      drivers.start();
    },
    async stop(): Promise<void> {
      await drivers.stop();
      await installations.stop();
    },
  };
  return {
    runs: new ManagedRuns(parts),
    visits: new RunVisits(parts),
    unattended: new UnattendedRuns(parts),
    module,
  };
}
