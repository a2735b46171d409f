import type { Selectable } from 'kysely';
import { notFound } from '../../common/errors.ts';
import type { Chat } from '../../common/operations/chats.ts';
import { type ResourceRow, resourceOf, selectVisible } from '../access/index.ts';
import {
  type Caller,
  type Db,
  newestFirst,
  type Page,
  type PageRequest,
  readPage,
  type Tables,
} from '../platform/index.ts';
import { UNNAMED } from './settings.ts';

interface Filter extends PageRequest {
  view: 'all' | 'mine' | 'shared';
  notebookId?: string | undefined;
}

function chatOf(row: ResourceRow & Selectable<Tables['chats']>): Chat {
  return {
    ...resourceOf(row),
    assistant: { id: row.assistant_id, name: row.assistant_name },
    state: row.state,
    notebookId: row.notebook_id,
    sharedWithNotebook: row.notebook_id !== null && row.follows_id === row.notebook_id,
    modelId: row.model_id,
    effort: row.effort,
    autoApprove: row.auto_approve === 1,
    auto_approve_tools: row.auto_approve_tools === 1,
    auto_answer_questions: row.auto_answer_questions === 1,
    usage: {
      inputTokens: row.input_tokens,
      cachedTokens: row.cached_tokens,
      outputTokens: row.output_tokens,
      cost: row.cost,
    },
    estimate: row.estimate === null ? null : JSON.parse(row.estimate),
    head: row.head,
  };
}

export async function getChat(db: Db, caller: Caller, id: string): Promise<Chat> {
  return chatOf(
    await selectVisible(db, caller)
      .innerJoin('chats', 'chats.id', 'resources.id')
      .selectAll('chats')
      .where('chats.id', '=', id)
      .executeTakeFirstOrThrow(() => notFound('chat')),
  );
}

export async function listChats(db: Db, caller: Caller, filter: Filter): Promise<Page<Chat>> {
  let query = selectVisible(db, caller)
    .innerJoin('chats', 'chats.id', 'resources.id')
    .selectAll('chats')
    .where((where) => where.and({ listed: 1, notebook_id: filter.notebookId }))
    // One with neither a message nor a name only holds a draft's images.
    .where((where) => where('head', '>', 0).or('resources.name', '!=', UNNAMED));
  if (filter.view !== 'all')
    query = query.where('owner_id', filter.view === 'mine' ? '=' : '!=', caller.userId);
  const page = await readPage(query, newestFirst('resources'), filter);
  return { ...page, items: page.items.map(chatOf) };
}
