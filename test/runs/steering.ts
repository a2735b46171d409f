// A server with one workspace, and the means to speak for an agent as the supervisor's signals do.
import { onTestFinished } from 'vitest';
import { createAccess } from '../../src/server/access/index.ts';
import { tellOwner } from '../../src/server/runs/announcements.ts';
import { firstAdmin } from '../support/people.ts';
import { type ServerOptions, startTestServer } from '../support/servers.ts';
import { createWorkspace, launchScript, repositoryOf } from './launching.ts';

export async function openShop(options?: ServerOptions) {
  const server = await startTestServer(options);
  onTestFinished(() => server.stop());
  const owner = await firstAdmin(server);
  const { id } = await createWorkspace(owner);
  return {
    server,
    owner,
    id,
    git: repositoryOf(server, id),
    launch: (script: string, more = {}) => launchScript(owner, id, script, more),
    /** Calls one of the functions of `reports.ts`. */
    report(say, run: { id: string }, ...said: unknown[]) {
      const { platform } = server;
      const parts = { platform, resources: createAccess(platform).resources, listeners: [tellOwner] };
      return platform.store.transact((tx) => say(parts, tx, run.id, ...said));
    },
  };
}
