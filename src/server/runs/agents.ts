import type { Selectable, SelectQueryBuilder } from 'kysely';
import { AetherError, notFound } from '../../common/errors.ts';
import { operations } from '../../common/operations/index.ts';
import type { Agent } from '../../common/operations/runs.ts';
import {
  BY_NAME,
  type ResourceRow,
  refuseNamesake,
  resourceOf,
  selectVisible,
  type Viewer,
} from '../access/index.ts';
import { type Db, type Handler, implement, MEMBER, may, readPage, type Tables } from '../platform/index.ts';
import type { Parts } from './parts.ts';

type AgentRow = ResourceRow & Selectable<Tables['agents']>;

function selectAgents(
  db: Db,
  viewer: Viewer,
): SelectQueryBuilder<Tables, 'resources' | 'users' | 'agents', AgentRow> {
  return selectVisible(db, viewer).innerJoin('agents', 'agents.id', 'resources.id').selectAll('agents');
}

function agentOf(row: AgentRow): Agent {
  return {
    ...resourceOf(row),
    description: row.description,
    headless: JSON.parse(row.headless ?? 'null'),
    interactive: JSON.parse(row.interactive ?? 'null'),
  };
}

export async function getAgent(db: Db, viewer: Viewer, id: string): Promise<Agent> {
  return agentOf(
    await selectAgents(db, viewer)
      .where('agents.id', '=', id)
      .executeTakeFirstOrThrow(() => notFound('agent')),
  );
}

interface Definition {
  description: string;
  headless?: string[] | null;
  interactive?: string[] | null;
}

function columnsOf({ description, headless, interactive }: Definition): Omit<Tables['agents'], 'id'> {
  if (!headless && !interactive) {
    throw new AetherError(
      'invalid_input',
      'An agent needs a headless command, an interactive one, or both.',
      {
        remedy: 'Give one as a list, such as ["my-agent", "{task}"].',
      },
    );
  }
  return {
    description,
    headless: headless ? JSON.stringify(headless) : null,
    interactive: interactive ? JSON.stringify(interactive) : null,
  };
}

export function agentHandlers({ platform, resources }: Parts): Handler[] {
  const { db } = platform.store;
  return [
    implement(operations.agents.create, {
      effect: 'write',
      needs: () => MEMBER,
      async run({ input, caller, transact, audit }) {
        const columns = columnsOf(input);
        return transact(async (tx) => {
          const { id } = await resources.create(tx, caller, { type: 'agent', name: input.name });
          await refuseNamesake(tx, caller, id);
          await tx
            .insertInto('agents')
            .values({ id, ...columns })
            .execute();
          audit({ targetId: id });
          return getAgent(tx, caller, id);
        });
      },
    }),

    implement(operations.agents.list, {
      effect: 'read',
      needs: () => MEMBER,
      async run({ input, caller }) {
        const page = await readPage(selectAgents(db, caller), BY_NAME, input);
        return { ...page, items: page.items.map(agentOf) };
      },
    }),

    implement(operations.agents.get, {
      effect: 'read',
      needs: ({ id }) => may('view', 'agent', id),
      run: ({ input, caller }) => getAgent(db, caller, input.id),
    }),

    implement(operations.agents.update, {
      effect: 'write',
      needs: ({ id }) => may('edit', 'agent', id),
      run: ({ input: { id, ...changes }, caller, transact }) =>
        transact(async (tx) => {
          // Touching first locks the row, so that two changes cannot each remove the other's last mode.
          await resources.touch(tx, id);
          const columns = columnsOf({ ...(await getAgent(tx, caller, id)), ...changes });
          await tx.updateTable('agents').set(columns).where('id', '=', id).execute();
          return getAgent(tx, caller, id);
        }),
    }),
  ];
}
