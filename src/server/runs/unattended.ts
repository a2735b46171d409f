// Ordinary runs, launched for someone who is away, from what they have accepted.
import type { Agent } from '../../common/operations/agents.ts';
import type { Viewer } from '../access/index.ts';
import { type Db, digestOf, type Tx } from '../platform/index.ts';
import { getAgent } from './agents/definitions.ts';
import { commandOf, insertRun, planRun } from './launch.ts';
import type { Parts } from './parts.ts';
import { presentTerms, type Terms } from './settings/terms.ts';
import { sealedVariables, sealOf } from './settings/variables.ts';

interface Launch {
  workspaceId: string;
  task: string;
  base: string | null;
  timeLimitSeconds: number | null;
}

/** A secret is not copied, so that it does not outlive its removal. Its version tells whether it has been replaced. */
type PinnedVariable = { name: string } & (
  | { value: string; version: null }
  | { value: null; version: string }
);

/** Later edits to the agent or the workspace do not reach it. It is stored. */
export interface PinnedLaunch extends Launch {
  agent: Pick<Agent, 'id' | 'name' | 'profile'> & { command: string[] };
  terms: Omit<Terms, 'variables'> & { variables: PinnedVariable[] };
}

/** Checks no permission. */
export class UnattendedRuns {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async pin(
    db: Db,
    viewer: Viewer,
    { agentId, ...launch }: Launch & { agentId: string },
  ): Promise<PinnedLaunch> {
    const { secrets } = this.#parts.platform;
    const agent = await getAgent(db, viewer, agentId);
    const terms = await presentTerms(db, launch.workspaceId);
    const variables = terms.variables.map(
      ({ workspace_id, name, sealed_value, is_secret }): PinnedVariable =>
        is_secret
          ? { name, value: null, version: digestOf(sealed_value) }
          : { name, value: secrets.open(sealed_value, sealOf(workspace_id, name)), version: null },
    );
    const { id, name, profile } = agent;
    const command = commandOf(agent, 'headless');
    return { ...launch, agent: { id, name, profile, command }, terms: { ...terms, variables } };
  }

  /** Does what a transaction may not wait for. What it gives queues the headless run, and gives its id. */
  async plan(owner: Viewer, pinned: PinnedLaunch): Promise<(tx: Tx) => Promise<string>> {
    const { workspaceId, task, agent } = pinned;
    const optional = {
      base: pinned.base ?? undefined,
      timeLimitSeconds: pinned.timeLimitSeconds ?? undefined,
    };
    const plan = await planRun(this.#parts, owner, { workspaceId, agentId: agent.id, task, ...optional });
    return async (tx) => {
      await insertRun(this.#parts, tx, { ...plan, agent, mode: 'headless', command: agent.command });
      const terms = JSON.stringify(await this.#termsOf(tx, pinned));
      await tx.updateTable('run_terms').set({ terms }).where('run_id', '=', plan.id).execute();
      return plan.id;
    };
  }

  /** A secret that has been replaced or removed is left out. */
  async #termsOf(db: Db, { workspaceId: workspace_id, terms }: PinnedLaunch): Promise<Terms> {
    const { secrets } = this.#parts.platform;
    const present = await sealedVariables(db, workspace_id);
    const variables = terms.variables.flatMap(({ name, value, version }) => {
      if (value === null) return present.filter(({ sealed_value }) => digestOf(sealed_value) === version);
      const isNowSecret = present.some((variable) => variable.name === name && variable.is_secret);
      const sealed_value = secrets.seal(value, sealOf(workspace_id, name));
      return [{ workspace_id, name, sealed_value, is_secret: Number(isNowSecret) }];
    });
    return { ...terms, variables };
  }
}
