// The composition root: which folders make up the server, and what each is given. Lowest first.

import { accessMigrations, createAccess } from './access/index.ts';
import { createAdministration, inviteMailer } from './administration/index.ts';
import { assistantMigrations, createAssistant, definitionMigrations } from './assistant/index.ts';
import { attachmentMigrations, createAttachments } from './attachments/index.ts';
import { commentMigrations, createComments } from './comments/index.ts';
import { coordinationMigrations, createCoordination } from './coordination/index.ts';
import { createDashboards, dashboardMigrations } from './dashboards/index.ts';
import { createDecisions, decisionMigrations } from './decisions/index.ts';
import { createDelivery, deliveryMigrations } from './delivery/index.ts';
import { blockMigrations, createDocuments, documentMigrations, tieMigrations } from './documents/index.ts';
import { createEvidence, evidenceMigrations } from './evidence/index.ts';
import { createFiles } from './files/index.ts';
import { createGitHub, githubMigrations } from './github/index.ts';
import { createHomes, homeMigrations } from './homes/index.ts';
import { createInbox, inboxMigrations } from './inbox/index.ts';
import { createLinks, linkMigrations } from './links/index.ts';
import { createMcp, mcpMigrations } from './mcp/index.ts';
import { createMissions, missionMigrations, Proposals } from './missions/index.ts';
import { createModels, modelMigrations } from './models/index.ts';
import { createNotebooks, notebookMigrations, PinnedNotebooks } from './notebooks/index.ts';
import { createOperating } from './operating/index.ts';
import { createPlanner, plannerMigrations } from './planner/index.ts';
import { type Gate, type Migration, type Module, type Platform, Registry } from './platform/index.ts';
import { createQueries, queryMigrations } from './queries/index.ts';
import { createRepositories, repositoryMigrations } from './repositories/index.ts';
import { Rooms, roomMigrations } from './rooms/index.ts';
import { createRuns, runMigrations } from './runs/index.ts';
import { createSamples } from './samples/index.ts';
import { OutboundProxy, Runtimes, sandboxMigrations } from './sandboxes/index.ts';
import { createSchedules, scheduleMigrations } from './schedules/index.ts';
import { createSsh, sshMigrations } from './ssh/index.ts';
import { createSso, ssoMigrations } from './sso/index.ts';
import { createWarehouses, warehouseMigrations } from './warehouses/index.ts';

export const migrations: Migration[] = [
  ...accessMigrations,
  ...roomMigrations,
  ...attachmentMigrations,
  ...deliveryMigrations,
  ...inboxMigrations,
  ...commentMigrations,
  ...queryMigrations,
  ...warehouseMigrations,
  ...repositoryMigrations,
  ...sandboxMigrations,
  ...homeMigrations,
  ...notebookMigrations,
  ...dashboardMigrations,
  ...documentMigrations,
  ...blockMigrations,
  ...tieMigrations,
  ...decisionMigrations,
  ...evidenceMigrations,
  ...linkMigrations,
  ...runMigrations,
  ...missionMigrations,
  ...coordinationMigrations,
  ...githubMigrations,
  ...sshMigrations,
  ...ssoMigrations,
  ...scheduleMigrations,
  ...mcpMigrations,
  ...modelMigrations,
  ...assistantMigrations,
  ...definitionMigrations,
  ...plannerMigrations,
];

export interface Composition {
  gate: Gate;
  registry: Registry;
  modules: Module[];
}

export function compose(platform: Platform): Composition {
  const { gate, resources, module: access } = createAccess(platform, inviteMailer(platform));
  const base = { platform, gate, resources };
  const registry = new Registry(platform.store, gate);

  const rooms = new Rooms(base);
  const modules = [access, rooms.module, createDelivery(base), createInbox(base)];

  const { attachments, module: attachmentModule } = createAttachments(base);
  modules.push(attachmentModule);

  const warehouses = createWarehouses({ ...base, queries: () => queries });
  const queries: ReturnType<typeof createQueries> = createQueries({ ...base, warehouses });
  modules.push(queries.module, warehouses.module);

  const workspaces = createRepositories(base);
  modules.push(workspaces.module);

  const { config, distDir } = platform;
  const runtime = new Runtimes(config, distDir);
  const proxy = new OutboundProxy({ ...config, distDir });
  const { environments, module: homeModule } = createHomes({ ...base, runtime, proxy });
  const sandboxes = { runtime, proxy, environments };
  modules.push(...createAdministration(platform, proxy), homeModule);

  modules.push(createNotebooks({ ...base, rooms, queries, attachments }));
  const dashboards = createDashboards({ ...base, rooms, queries });
  modules.push(dashboards.module);

  modules.push(
    createDocuments({ ...base, registry, rooms, attachments, repositories: workspaces.repositories }),
  );

  const decisions = createDecisions({ ...base, rooms });
  const comments = createComments({ ...base, rooms, ...decisions.threadHooks });
  modules.push(decisions.module, comments.module);
  modules.push(createEvidence({ ...base, registry, rooms, queries }));

  const { repositories, mirrors } = workspaces;
  const {
    runs,
    visits,
    unattended,
    module: runModule,
  } = createRuns({ ...base, ...sandboxes, repositories, mirrors });
  const missionParts = { ...base, registry, rooms, repositories, mirrors, runs };
  modules.push(runModule, createMissions(missionParts));
  modules.push(createGitHub({ ...missionParts, environments, proposals: new Proposals(missionParts) }));
  modules.push(createCoordination({ ...base, runs }));
  modules.push(createFiles({ platform, gate, repositories, environments, runs }));
  modules.push(createSsh({ platform, gate, git: workspaces.door, visits, environments }));

  const notebooks = new PinnedNotebooks({ ...base, rooms, queries, attachments });
  modules.push(
    createSchedules({ ...base, registry, rooms, queries, notebooks, dashboards, runs, unattended }),
  );

  const assistant = createAssistant({ ...base, registry, attachments });
  modules.push(createModels(platform), assistant.module);
  modules.push(createPlanner({ ...base, registry, chats: assistant.chats, talk: comments.chat }, decisions));

  modules.push(createLinks({ ...base, registry, rooms, queries, attachments, dashboards }));

  modules.push(createSso(base));

  modules.push(createOperating(platform, gate));
  modules.push(createMcp({ platform, gate, registry }));

  modules.push(createSamples({ platform, registry, repositories: workspaces.repositories }));

  for (const handler of modules.flatMap((module) => module.handlers ?? [])) registry.add(handler);
  return { gate, registry, modules };
}
