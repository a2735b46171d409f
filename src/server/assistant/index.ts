import type { Module } from '../platform/index.ts';
import { chatChannel } from './channel.ts';
import { Chats } from './chats.ts';
import { chatHandlers } from './handlers.ts';
import { noticeJob } from './notices.ts';
import type { Parts } from './parts.ts';
import { builtInPersonas } from './personas.ts';

export { assistantMigrations } from './tables.ts';

export function createAssistant(given: Omit<Parts, 'personas' | 'turnHooks'>): {
  chats: Chats;
  module: Module;
} {
  const parts = { ...given, personas: [builtInPersonas], turnHooks: [] };
  const chats = new Chats(parts);
  parts.resources.on('chat', {
    async trashing(tx, ids) {
      for (const id of ids) await chats.stop(tx, id);
    },
  });
  return {
    chats,
    module: {
      handlers: chatHandlers(parts, chats),
      channels: [chatChannel(parts.platform)],
      jobs: [noticeJob(parts.platform), chats.watchdog],
      start: () => chats.recover(),
      stop: () => chats.close(),
    },
  };
}
