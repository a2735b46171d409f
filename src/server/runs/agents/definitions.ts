// Agents in the store.
import type { Selectable, SelectQueryBuilder } from 'kysely';
import { AetherError, notFound } from '../../../common/errors.ts';
import type { Agent } from '../../../common/operations/agents.ts';
import { RUN_MODES, type RunMode } from '../../../common/runs/states.ts';
import { type ResourceRow, resourceOf, selectVisible, type Viewer } from '../../access/index.ts';
import type { Db, Tables } from '../../platform/index.ts';
import { BUILT_INS, type Definition } from './built-ins.ts';

type Columns = Omit<Selectable<Tables['agents']>, 'id' | 'built_in'>;
type AgentRow = ResourceRow & Selectable<Tables['agents']>;

export const BLANK: Definition = {
  description: '',
  profile: null,
  interactive: null,
  headless: null,
  enhanced: null,
};

export function selectAgents(
  db: Db,
  viewer: Viewer,
): SelectQueryBuilder<Tables, 'resources' | 'users' | 'agents', AgentRow> {
  return selectVisible(db, viewer).innerJoin('agents', 'agents.id', 'resources.id').selectAll('agents');
}

export function findAgent(db: Db, viewer: Viewer, id: string): Promise<AgentRow> {
  return selectAgents(db, viewer)
    .where('agents.id', '=', id)
    .executeTakeFirstOrThrow(() => notFound('agent'));
}

export function defaultsOf(row: AgentRow): Definition {
  return BUILT_INS[row.built_in ?? ''] ?? BLANK;
}

export function agentOf(row: AgentRow): Agent {
  const defaults = defaultsOf(row);
  const commandOf = (mode: RunMode): string[] | null =>
    row[mode] === null ? defaults[mode] : JSON.parse(row[mode]);
  const builtIn = row.built_in !== null;
  const resource = resourceOf(row);
  return {
    ...resource,
    actions: resource.actions.filter((action) => !builtIn || action !== 'delete'),
    description: row.description || defaults.description,
    headless: commandOf('headless'),
    interactive: commandOf('interactive'),
    enhanced: commandOf('enhanced'),
    profile: row.profile ?? defaults.profile,
    builtIn,
    changed: builtIn && (row.description !== '' || RUN_MODES.some((mode) => row[mode] !== null)),
  };
}

export async function getAgent(db: Db, viewer: Viewer, id: string): Promise<Agent> {
  return agentOf(await findAgent(db, viewer, id));
}

/** What has to be stored for a definition, given what it would be with nothing stored. */
export function columnsOf(definition: Definition, defaults: Definition): Columns {
  refuseIfUnusable(definition, defaults);
  const columnOf = (mode: RunMode): string | null => {
    const json = JSON.stringify(definition[mode]);
    return json === JSON.stringify(defaults[mode]) ? null : json;
  };
  return {
    description: definition.description === defaults.description ? '' : definition.description,
    profile: defaults === BLANK ? definition.profile : null,
    headless: columnOf('headless'),
    interactive: columnOf('interactive'),
    enhanced: columnOf('enhanced'),
  };
}

function refuseIfUnusable(definition: Definition, defaults: Definition): void {
  if (!RUN_MODES.some((mode) => definition[mode])) {
    throw new AetherError('invalid_input', 'An agent needs a headless, interactive or enhanced command.', {
      remedy: 'Give one as a list, such as ["my-agent", "{task}"].',
    });
  }
  if (definition.enhanced?.some((word) => /\{task(File)?\}/.test(word))) {
    throw new AetherError('invalid_input', 'An enhanced command does not take the task as an argument.', {
      remedy: 'Leave the placeholder out. The task reaches the agent through the protocol.',
    });
  }
  if (defaults !== BLANK && definition.profile !== defaults.profile) {
    throw new AetherError('invalid_input', "A built-in agent's profile cannot be changed.", {
      remedy: 'Define an agent of your own.',
    });
  }
}
