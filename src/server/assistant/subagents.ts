import * as z from 'zod';
import { textOf } from '../../common/chats/replies.ts';
import { type Caller, waitUntil } from '../platform/index.ts';
import { defineTool, type Tool } from '../tools/index.ts';
import type { Chats } from './chats.ts';
import type { Calling } from './dialogue.ts';
import { append, readChat, readEvents, topicOfCommands } from './log.ts';
import type { Parts } from './parts.ts';

const MAX_SUBAGENTS = 5;

const task = z.object({
  title: z
    .string()
    .trim()
    .min(1)
    .max(80)
    .regex(/^\P{Cc}*$/u),
  task: z
    .string()
    .trim()
    .min(1)
    .max(20_000)
    .describe('All that it needs to know, with ids: it sees nothing of this chat'),
});

/** Each subagent is a chat inside this one, with the same assistant and only the tools that read. */
export function subagentTool(parts: Parts, chats: Chats, calling: () => Calling): Tool {
  return defineTool({
    name: 'spawn_subagents',
    title: 'Start subagents',
    description:
      'Hands independent pieces of research to subagents, which work at the same time and can only read. Gives their findings. Use it for wide searches that would fill this chat, not for what a few calls can settle.',
    effect: 'read',
    timeoutMs: Number.POSITIVE_INFINITY,
    input: z.object({ tasks: z.array(task).min(1).max(MAX_SUBAGENTS) }),
    async run({ tasks }, { caller, signal }) {
      const started = await start(parts, chats, { ...calling(), caller }, tasks);
      const findings = await Promise.all(started.map(({ id }) => findingsOf(parts, id, signal)));
      signal.throwIfAborted();
      return started.map(({ name }, index) => `## ${name}\n${findings[index]}`).join('\n\n');
    },
  });
}

function start(
  { platform }: Parts,
  chats: Chats,
  { caller, ...calling }: Calling & { caller: Caller },
  tasks: z.output<typeof task>[],
): Promise<{ id: string; name: string }[]> {
  return platform.store.transact(async (tx) => {
    const parent = await readChat(tx, calling.chatId);
    const assistant = { id: parent.assistant_id, name: parent.assistant_name };
    const inherited = { assistant, parentId: parent.id, modelId: parent.model_id, effort: parent.effort };
    const started: { id: string; name: string }[] = [];
    for (const { title: name, task: text } of tasks) {
      const id = await chats.create(tx, caller, { ...inherited, name, listed: false });
      await chats.send(tx, id, { type: 'message', text, images: [], files: [] });
      started.push({ id, name });
    }
    await append(platform, tx, calling, [{ type: 'subagents', callId: calling.callId, chats: started }]);
    return started;
  });
}

async function findingsOf(
  { platform: { store, bus } }: Parts,
  id: string,
  signal: AbortSignal,
): Promise<string> {
  await waitUntil(
    bus,
    topicOfCommands(id),
    signal,
    async () => (await readChat(store.db, id)).state === 'idle',
  );
  const events = (await readEvents(store.db, id, { types: ['reply', 'turn-ended'] })).map(
    ({ event }) => event,
  );
  const said = textOf(events.findLast((event) => event.type === 'reply')?.parts ?? []);
  const end = events.find((event) => event.type === 'turn-ended');
  return end?.outcome === 'done'
    ? said
    : `${said}\n[It did not finish: ${end?.error?.message ?? end?.outcome}]`;
}
