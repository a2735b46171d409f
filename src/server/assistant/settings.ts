// Starting a chat, and changing its settings.
import { AetherError } from '../../common/errors.ts';
import { newId } from '../../common/ids.ts';
import type { ParsedInputOf } from '../../common/operations/contract.ts';
import type { Operations } from '../../common/operations/index.ts';
import { chooseModel, findModel } from '../models/index.ts';
import type { Call, Caller } from '../platform/index.ts';
import type { Chats } from './chats.ts';
import { respond, waitingOn } from './dialogue.ts';
import { lockChat, readChat } from './log.ts';
import type { Parts } from './parts.ts';
import { findPersona } from './personas.ts';

export type CallOf<Verb extends keyof Operations['chats']> = Call<ParsedInputOf<Operations['chats'][Verb]>>;

export const UNNAMED = 'New chat';

interface Choice {
  modelId: string | null | undefined;
  effort: string | null | undefined;
}

export async function createChat(
  parts: Parts,
  chats: Chats,
  { input, caller, transact, audit }: CallOf<'create'>,
): Promise<string> {
  const id = newId();
  const { assistantId, name = UNNAMED, notebookId, sharedWithNotebook, modelId, effort, ...flags } = input;
  const persona = await findPersona(parts, caller, { id, assistantId });
  const choice = await settleChoice(parts, caller, { modelId, effort }, persona.modelId);
  const followsId = followedOf(sharedWithNotebook, notebookId ?? null) ?? undefined;
  audit({ targetId: id, assistantId, ...flags });
  const assistant = { id: assistantId, name: persona.name };
  return transact((tx) =>
    chats.create(tx, caller, {
      id,
      name,
      assistant,
      listed: true,
      notebookId,
      followsId,
      ...choice,
      ...flags,
    }),
  );
}

export async function updateChat(
  parts: Parts,
  { input, caller, transact, audit }: CallOf<'update'>,
): Promise<void> {
  const { id, modelId, effort, autoApprove, sharedWithNotebook } = input;
  const before = await readChat(parts.platform.store.db, id);
  let choice: Choice = { modelId, effort };
  if (modelId || effort) {
    const persona = await findPersona(parts, caller, { id, assistantId: before.assistant_id });
    choice = await settleChoice(
      parts,
      caller,
      choice,
      modelId === undefined ? (before.model_id ?? persona.modelId) : persona.modelId,
    );
  }
  audit({ autoApprove, sharedWithNotebook });
  await transact(async (tx) => {
    const chat = await lockChat(tx, id);
    const auto_approve = autoApprove === undefined ? chat.auto_approve : Number(autoApprove);
    await tx
      .updateTable('chats')
      .set({ model_id: choice.modelId, effort: choice.effort, auto_approve })
      .where('id', '=', id)
      .execute();
    if (autoApprove && (await waitingOn(tx, chat))?.type === 'approval')
      await respond(parts, tx, chat, { approved: true, automatic: true });
    if (sharedWithNotebook !== undefined)
      await parts.resources.follow(tx, caller.orgId, id, followedOf(sharedWithNotebook, chat.notebook_id));
    await parts.resources.signal(tx, id);
  });
}

function followedOf(isShared: boolean | undefined, notebookId: string | null): string | null {
  if (isShared && notebookId === null)
    throw new AetherError('invalid_input', 'This chat is about no notebook to share it with.');
  return isShared ? notebookId : null;
}

/** Gives the model by its id, and refuses an effort that it lacks. */
async function settleChoice(
  { platform }: Parts,
  { orgId }: Caller,
  choice: Choice,
  otherwise?: string | null,
): Promise<Choice> {
  const { effort } = choice;
  const modelId = choice.modelId && (await findModel(platform.store.db, orgId, choice.modelId)).id;
  const { name, efforts } = await chooseModel(platform, orgId, [modelId, otherwise]);
  if (!effort || efforts.includes(effort)) return { modelId, effort };
  throw new AetherError(
    'invalid_input',
    `effort: ${name} has ${efforts.length > 0 ? `only ${efforts.join(', ')}` : 'none'}.`,
  );
}
