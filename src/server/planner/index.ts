import { operations } from '../../common/operations/index.ts';
import type { PlannerTurn } from '../../common/operations/planner.ts';
import { topicOfResource } from '../access/index.ts';
import type { Decisions } from '../decisions/index.ts';
import {
  type Call,
  type Handler,
  implement,
  type Job,
  type Module,
  may,
  type Tx,
  waitUntil,
} from '../platform/index.ts';
import { onMessage, onSettled } from './causes.ts';
import type { Parts } from './parts.ts';
import { plannerPersonas } from './persona.ts';
import { ADVANCE, listTurns, liveTurns, stopTurns, type TurnRow } from './queue.ts';
import { advance, conclude } from './turns.ts';

export { plannerMigrations } from './tables.ts';

export function createPlanner(parts: Parts, decisions: Decisions): Module {
  const { chats, resources, talk } = parts;
  talk.onMessage((tx, sent) => onMessage(parts, tx, sent));
  decisions.onSettled((tx, settled) => onSettled(parts, tx, settled));
  chats.addPersonas(plannerPersonas(parts));
  chats.onTurnEnded((tx, { chatId }) => conclude(parts, tx, chatId));
  resources.on('document', {
    // It could edit no more, and nobody would be left who may stop it. Those that wait say why they do not start.
    async locking(tx, ids) {
      for (const id of ids) {
        const running = (await liveTurns(tx, id)).filter(({ state }) => state === 'running');
        await stopTurns(parts, tx, running, null);
      }
    },
    async trashing(tx, ids) {
      for (const id of ids) await stopTurns(parts, tx, await liveTurns(tx, id), null);
    },
    purging: (tx, ids) => purgeChats(parts, tx, ids),
  });
  resources.on('chat', {
    async purging(tx, ids) {
      const cutShort = tx.selectFrom('planner_turns').select('id').where('state', '=', 'running');
      for (const { id } of await cutShort.where('id', 'in', ids).execute()) await conclude(parts, tx, id);
    },
  });
  const job: Job<{ documentId: string }> = {
    kind: ADVANCE,
    run: ({ documentId }, signal) => advance(parts, documentId, signal),
  };
  return { handlers: plannerHandlers(parts), jobs: [job] };
}

function plannerHandlers(parts: Parts): Handler[] {
  const { planner } = operations;
  const { store, bus } = parts.platform;

  async function listOnce(
    { input: { id }, signal }: Call<{ id: string }>,
    isAwaited: (turn: TurnRow) => boolean,
  ): Promise<{ items: PlannerTurn[] }> {
    await waitUntil(
      bus,
      topicOfResource(id),
      signal,
      async () => !(await liveTurns(store.db, id)).some(isAwaited),
    );
    return { items: await listTurns(store.db, id) };
  }

  return [
    implement(planner.turns, {
      effect: 'read',
      needs: ({ id }) => may('view', 'document', id),
      run: async (call) =>
        call.input.wait ? listOnce(call, () => true) : { items: await listTurns(store.db, call.input.id) },
    }),
    implement(planner.stop, {
      effect: 'write',
      needs: ({ id }) => may('edit', 'document', id),
      async run(call) {
        const { id, turnId } = call.input;
        const turns = (await liveTurns(store.db, id)).filter((turn) => !turnId || turn.id === turnId);
        const turnIds = turns.map((turn) => turn.id);
        call.audit({ turnIds });
        await call.transact((tx) => stopTurns(parts, tx, turns, call.caller.name));
        return listOnce(call, (turn) => turnIds.includes(turn.id));
      },
    }),
  ];
}

/** The turns' chats hold the document's text, and go with it. */
async function purgeChats({ resources }: Parts, tx: Tx, documentIds: string[]): Promise<void> {
  const turns = tx.selectFrom('planner_turns').select('id').where('document_id', 'in', documentIds);
  const chats = await tx.selectFrom('resources').select(['id', 'type']).where('id', 'in', turns).execute();
  await resources.runHooks(tx, 'purging', chats);
  await tx.deleteFrom('resources').where('id', 'in', turns).execute();
}
