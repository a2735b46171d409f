import type { Module } from '../platform/index.ts';
import { addonHandlers } from './addons/handlers.ts';
import { chatChannel } from './channel.ts';
import { Chats } from './chats.ts';
import { assistantHandlers } from './definitions/handlers.ts';
import { definedPersonas } from './definitions/persona.ts';
import { chatHandlers } from './handlers.ts';
import { noticeJob } from './notices.ts';
import type { Parts } from './parts.ts';
import { refuseSharingByAdmin } from './privacy.ts';

export type { Chats } from './chats.ts';
export { definitionMigrations } from './definitions/tables.ts';
export { readEvents } from './log.ts';
export type { PersonaSource } from './parts.ts';
export { assistantMigrations } from './tables.ts';

export function createAssistant(given: Omit<Parts, 'personas' | 'turnHooks'>): {
  chats: Chats;
  module: Module;
} {
  const parts: Parts = { ...given, personas: [], turnHooks: [] };
  parts.personas.push(definedPersonas(parts));
  const chats = new Chats(parts);
  parts.resources.on('chat', {
    async trashing(tx, ids) {
      for (const id of ids) await chats.stop(tx, id);
    },
  });
  parts.resources.onShared((tx, { by, resourceId }) => refuseSharingByAdmin(tx, by, resourceId));
  return {
    chats,
    module: {
      handlers: [...chatHandlers(parts, chats), ...assistantHandlers(parts), ...addonHandlers(parts)],
      channels: [chatChannel(parts.platform)],
      jobs: [noticeJob(parts.platform), chats.watchdog],
      start: () => chats.recover(),
      stop: () => chats.close(),
    },
  };
}
