// What a chat's owner does in it: send, respond and undo.
import type { EventOf } from '../../common/chats/events.ts';
import { AetherError, notFound } from '../../common/errors.ts';
import { allOperations, type Operation } from '../../common/operations/contract.ts';
import { operations } from '../../common/operations/index.ts';
import { shortened } from '../../common/words.ts';
import { nameKey } from '../access/index.ts';
import { chooseModel } from '../models/index.ts';
import { isDuplicate, type Tx } from '../platform/index.ts';
import { operationsAs } from '../tools/index.ts';
import type { Chats } from './chats.ts';
import { respond } from './dialogue.ts';
import { append, lockChat, readChat, readEvents } from './log.ts';
import { describePage } from './page-context.ts';
import type { Parts } from './parts.ts';
import { findPersona } from './personas.ts';
import { type CallOf, UNNAMED } from './settings.ts';

const NAME_LENGTH = 60;

export async function send(
  parts: Parts,
  chats: Chats,
  { input, caller, signal, transact }: CallOf<'send'>,
): Promise<void> {
  const { platform } = parts;
  const { id, text, images, files } = input;
  const chat = await readChat(platform.store.db, id);
  if (!chat.listed)
    throw new AetherError('conflict', 'This chat is a part of another, and takes no messages.');
  const persona = await findPersona(parts, caller, { id, assistantId: chat.assistant_id });
  const model = await chooseModel(platform, caller.orgId, [chat.model_id, persona.modelId]);
  if (images.length > 0) await checkImages(parts, id, images, model);
  const page = input.page ?? (chat.notebook_id ? { resourceId: chat.notebook_id } : undefined);
  const seen = await describePage(operationsAs(parts, caller, signal), page);
  const context = [`From ${caller.name}, at ${new Date(platform.now()).toUTCString()}.`, ...seen].join('\n');
  await transact(async (tx) => {
    await chats.send(tx, id, { type: 'message', text, context, images, files }, input.idempotencyKey);
    await nameAfter(tx, id, text);
  });
}

async function checkImages(
  { attachments }: Parts,
  id: string,
  images: string[],
  model: { name: string; images: boolean },
): Promise<void> {
  if (!model.images)
    throw new AetherError('invalid_input', `${model.name} cannot see images.`, {
      remedy: 'Choose another model.',
    });
  const stored = await attachments.list(id);
  if (!images.every((image) => stored.some(({ name }) => name === image))) throw notFound('image');
}

async function nameAfter(tx: Tx, id: string, text: string): Promise<void> {
  const name = shortened(text.slice(0, 10 * NAME_LENGTH).replace(/[\s\p{Cc}]+/gu, ' '), NAME_LENGTH);
  await tx
    .updateTable('resources')
    .set({ name, name_key: nameKey(name) })
    .where((where) => where.and({ id, name: UNNAMED }))
    .execute();
}

export function answer(parts: Parts, { input, transact, audit }: CallOf<'respond'>): Promise<void> {
  const { id, callId, approved, text } = input;
  return transact(async (tx) => {
    const chat = await lockChat(tx, id);
    const all = await readEvents(tx, id, { types: ['approval', 'question'] });
    const asked = all
      .map(({ event }) => event as EventOf<'approval' | 'question'>)
      .find((event) => event.callId === callId);
    if (!asked) throw notFound('call');
    if (chat.waiting_call_id !== callId)
      throw new AetherError('conflict', 'That call has had its response, or its turn has ended.');
    if (asked.type === 'approval' ? approved === undefined : text === undefined)
      throw new AetherError(
        'invalid_input',
        `${asked.type === 'approval' ? 'approved' : 'text'}: is required.`,
      );
    if (asked.type === 'approval') audit({ approved, summary: asked.summary });
    await respond(parts, tx, chat, asked.type === 'approval' ? { approved, text } : { text });
  });
}

/** The mark commits with the edit that it takes back, so an undo happens once. */
export async function undo({ platform, registry }: Parts, call: CallOf<'undo'>): Promise<void> {
  const { id, callId } = call.input;
  const results = (await readEvents(platform.store.db, id, { types: ['result'] })).map(
    ({ event }) => event as EventOf<'result'>,
  );
  const edit = results.find((result) => result.callId === callId)?.edit;
  if (!edit) throw notFound('edit');
  const operation = allOperations(operations).find(({ name }) => name === edit.undo.operation) as Operation;
  const once = `undone:${callId}`;
  const already = new AetherError('conflict', 'That edit has been undone already.');
  if ((await readEvents(platform.store.db, id, { once })).length > 0) throw already;
  const alongside = async (tx: Tx): Promise<void> => {
    await append(platform, tx, { chatId: id }, [{ type: 'undone', callId }], { once });
  };
  await registry
    .invoke(operation, edit.undo.input, call.caller, { ...call, alongside })
    .catch((error: unknown) => {
      throw isDuplicate(error) ? already : error;
    });
}
