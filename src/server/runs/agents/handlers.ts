import { AetherError } from '../../../common/errors.ts';
import { operations } from '../../../common/operations/index.ts';
import { BY_NAME, refuseNamesake } from '../../access/index.ts';
import { type Handler, implement, MEMBER, may, readPage } from '../../platform/index.ts';
import type { Parts } from '../parts.ts';
import { ensureBuiltIns, keepBuiltIns } from './built-ins.ts';
import { agentOf, BLANK, columnsOf, defaultsOf, findAgent, getAgent, selectAgents } from './definitions.ts';
import { transcriptHandlers } from './transcripts.ts';

export function agentHandlers(parts: Parts): Handler[] {
  const { platform, resources } = parts;
  const { db } = platform.store;
  keepBuiltIns(parts);
  return [
    ...transcriptHandlers(parts),

    implement(operations.agents.create, {
      effect: 'write',
      needs: () => MEMBER,
      async run({ input, caller, transact, audit }) {
        const columns = columnsOf({ ...BLANK, ...input }, BLANK);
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
        await ensureBuiltIns(parts, caller.orgId);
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
          const row = await findAgent(tx, caller, id);
          const columns = columnsOf({ ...agentOf(row), ...changes }, defaultsOf(row));
          await tx.updateTable('agents').set(columns).where('id', '=', id).execute();
          return getAgent(tx, caller, id);
        }),
    }),

    implement(operations.agents.reset, {
      effect: 'write',
      needs: ({ id }) => may('edit', 'agent', id),
      run: ({ input: { id }, caller, transact }) =>
        transact(async (tx) => {
          await resources.touch(tx, id);
          const defaults = defaultsOf(await findAgent(tx, caller, id));
          if (defaults === BLANK) throw new AetherError('conflict', 'Only a built-in agent has defaults.');
          await tx.updateTable('agents').set(columnsOf(defaults, defaults)).where('id', '=', id).execute();
          return getAgent(tx, caller, id);
        }),
    }),
  ];
}
