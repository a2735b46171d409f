import type { Chat } from '../../common/operations/chats.ts';
import { operations } from '../../common/operations/index.ts';
import { type Call, type Handler, implement, MEMBER, may, type Need, waitUntil } from '../platform/index.ts';
import { EVENTS_AT_ONCE } from './channel.ts';
import type { Chats } from './chats.ts';
import { answer, send, undo } from './commands.ts';
import { getChat, listChats } from './listing.ts';
import { readChat, readEvents, topicOfLog } from './log.ts';
import type { Parts } from './parts.ts';
import { refuseAdminMode } from './privacy.ts';
import { createChat, updateChat } from './settings.ts';

export function chatHandlers(parts: Parts, chats: Chats): Handler[] {
  const { store, bus } = parts.platform;
  const contracts = operations.chats;
  const reads = { effect: 'read', needs: ({ id }: { id: string }): Need => may('view', 'chat', id) } as const;
  const ownerWrites = {
    effect: 'write',
    needs: ({ id }: { id: string }): Need => may('steer', 'chat', id),
  } as const;

  async function show(
    { input, caller, signal }: Call<{ id: string }>,
    once?: Chat['state'][] | false,
  ): Promise<Chat> {
    if (once)
      await waitUntil(bus, topicOfLog(input.id), signal, async () =>
        once.includes((await readChat(store.db, input.id)).state),
      );
    return getChat(store.db, caller, input.id);
  }

  return [
    implement(contracts.create, {
      effect: 'write',
      needs: ({ notebookId }) => (notebookId ? may('view', 'notebook', notebookId) : MEMBER),
      run: async (call) => getChat(store.db, call.caller, await createChat(parts, chats, call)),
    }),
    implement(contracts.list, {
      effect: 'read',
      needs: ({ notebookId }) => (notebookId ? may('view', 'notebook', notebookId) : MEMBER),
      run: ({ input, caller }) => listChats(store.db, caller, input),
    }),
    implement(contracts.get, { ...reads, run: (call) => show(call) }),
    implement(contracts.events, {
      ...reads,
      async run({ input: { id, after }, caller }) {
        await refuseAdminMode(store.db, caller, id);
        const items = await readEvents(store.db, id, {
          after: Math.min(after, 2 ** 31 - 1),
          limit: EVENTS_AT_ONCE,
        });
        return { items, more: items.length === EVENTS_AT_ONCE };
      },
    }),
    implement(contracts.update, {
      ...ownerWrites,
      run: (call) => updateChat(parts, call).then(() => show(call)),
    }),
    implement(contracts.send, {
      ...ownerWrites,
      run: (call) => send(parts, chats, call).then(() => show(call, call.input.wait && ['idle', 'waiting'])),
    }),
    implement(contracts.respond, {
      ...ownerWrites,
      run: (call) => answer(parts, call).then(() => show(call, call.input.wait && ['idle', 'waiting'])),
    }),
    implement(contracts.stop, {
      ...ownerWrites,
      run: (call) => call.transact((tx) => chats.stop(tx, call.input.id)).then(() => show(call, ['idle'])),
    }),
    implement(contracts.undo, { ...ownerWrites, run: (call) => undo(parts, call).then(() => show(call)) }),
  ];
}
