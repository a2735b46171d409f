// Missions on a real server, whose agents are shell scripts.
import { afterAll, beforeAll } from 'vitest';
import { newId } from '../../src/common/ids.ts';
import { createWorkspace, repositoryOf } from '../runs/launching.ts';
import { until } from '../sandboxes/view.ts';
import { addMember, firstAdmin, type Person } from '../support/people.ts';
import {
  type InProcessServer,
  type ServerOptions,
  startTestServer,
  type TestServer,
} from '../support/servers.ts';

export const RESOLVE = "sed -i '/^[<=>]\\{7\\}/d' *.txt";

export function withMissions(options: ServerOptions = {}) {
  const world = {} as { server: InProcessServer; admin: Person; member: Person };
  beforeAll(async () => {
    world.server = await startTestServer(options);
    world.admin = await firstAdmin(world.server);
    world.member = await addMember(world.admin);
  });
  afterAll(() => world.server.stop());
  return world;
}

/** It runs the last line of its task that starts with `$ `. A task without one, as an integrator's is, runs `otherwise`. */
export function scriptedAgent({ api }: Person, otherwise = RESOLVE) {
  const script = `if head -1 "$1" | grep -q '^# \\(Resolve\\|Break\\)'; then ${otherwise}; else eval "$(sed -n 's/^\\$ //p' "$1" | tail -1)"; fi`;
  return api.agents.create({
    name: `Script ${newId()}`,
    headless: ['bash', '-c', script, 'bash', '{taskFile}'],
  });
}

export function task(id: string, script: string, more = {}) {
  return { id, title: `Task ${id}`, goal: `$ ${script}`, ...more };
}

/** A draft in a new workspace, and short ways to follow it. */
export async function draft(
  { server, admin }: { server: TestServer; admin: Person },
  given,
  integrator?: string,
) {
  const workspace = await createWorkspace(admin);
  const agent = await scriptedAgent(admin, integrator);
  const { api } = admin;
  const { id } = await api.missions.create({
    workspaceId: workspace.id,
    agentId: agent.id,
    verify: 'true',
    ...given,
  });
  const when = (holds) =>
    until(async () => {
      const mission = await api.missions.get({ id });
      return holds(mission) && mission;
    });
  const settled = () => when(({ working }) => !working);
  return {
    id,
    workspace,
    agent,
    when,
    settled,
    git: repositoryOf(server, workspace.id),
    approve: () => api.missions.approve({ id }),
    run: () => api.missions.approve({ id }).then(settled),
    runs: async () => (await api.runs.list({ workspaceId: workspace.id })).items.reverse(),
  };
}
