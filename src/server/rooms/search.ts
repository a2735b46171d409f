// Finding resources by their names and, for those that have a room, their text.
import { type RawBuilder, type SqlBool, sql } from 'kysely';
import type { ResourceType } from '../../common/access/actions.ts';
import type { SearchHit } from '../../common/operations/resources.ts';
import {
  fewHolding,
  filtersOf,
  findPermitted,
  LATEST_EDITED,
  NAME_INDEX,
  type ResourceRow,
  resourceOf,
  type Viewer,
  wordsOf,
} from '../access/index.ts';
import {
  type Db,
  holdsWord,
  type Page,
  type PageRequest,
  pageOf,
  type Store,
  type TextIndex,
} from '../platform/index.ts';

const SNIPPET_LENGTH = 160;
const SNIPPET_LEAD = 30;

interface Search extends PageRequest {
  text: string;
  types?: ResourceType[] | undefined;
}

const PASSAGE_INDEX: TextIndex = { table: 'room_passages', column: 'key', id: 'room_id' };
/** Starts a cursor that is past all that matches by name. */
const PAST_NAMES = '.';

export async function search(store: Store, viewer: Viewer, request: Search): Promise<Page<SearchHit>> {
  const { limit } = request;
  const words = wordsOf(request.text);
  const inName = (word: string): RawBuilder<SqlBool> => holdsWord('resources.name_key', word);
  // As a value, PostgreSQL looks into one room at a time. With EXISTS it would first read the passages of all.
  const anywhere = (word: string): RawBuilder<SqlBool> => sql`(${inName(word)} or (
    select 1 from room_passages where room_id = resources.id and ${holdsWord('room_passages.key', word)} limit 1) is not null)`;
  const isNamed = sql<SqlBool>`(${sql.join(words.map(inName), sql` and `)})`;
  const common = filtersOf(viewer, { view: 'recent', types: request.types });
  const finding = { viewer, action: 'view', order: LATEST_EDITED } as const;

  const isPastNames = request.cursor?.startsWith(PAST_NAMES);
  let named: ResourceRow[] = [];
  if (!isPastNames) {
    const among = await fewHolding(store, [NAME_INDEX], words);
    const byName = { ...finding, among, filters: [...common, isNamed], cursor: request.cursor };
    named = await findPermitted(store.db, byName, limit + 1);
  }
  let others: ResourceRow[] = [];
  if (named.length <= limit) {
    const filters = [...common, sql<SqlBool>`not ${isNamed}`, ...words.map(anywhere)];
    const cursor = isPastNames ? request.cursor?.slice(PAST_NAMES.length) : undefined;
    const byText = { ...finding, among: await fewWithAWord(store, words), filters, cursor };
    others = await findPermitted(store.db, byText, limit + 1 - named.length);
  }

  const page = pageOf([...named, ...others], LATEST_EDITED, limit);
  const items: SearchHit[] = [];
  for (const row of page.items) {
    const unseen = words.filter((word) => !row.name_key.includes(word));
    items.push({
      ...resourceOf(row),
      snippet: await snippetOf(store.db, row.id, unseen[0] ?? words[0] ?? ''),
    });
  }
  return { items, nextCursor: page.nextCursor && (named.length < limit ? PAST_NAMES : '') + page.nextCursor };
}

/** Words may be in different passages, so only one at a time narrows the search. A long one is likelier to. */
async function fewWithAWord(store: Store, words: string[]): ReturnType<typeof fewHolding> {
  for (const word of words.toSorted((a, b) => b.length - a.length)) {
    const few = await fewHolding(store, [NAME_INDEX, PASSAGE_INDEX], [word]);
    if (few) return few;
  }
  return undefined;
}

async function snippetOf(db: Db, id: string, word: string): Promise<string | null> {
  const passage = await db
    .selectFrom('room_passages')
    .select(['text', 'position'])
    .where('room_id', '=', id)
    .where(holdsWord('room_passages.key', word))
    .orderBy('position')
    .limit(1)
    .executeTakeFirst();
  if (!passage) return null;
  const text = passage.text.replace(/\s+/g, ' ').trim();
  const at = Math.max(0, text.toLowerCase().indexOf(word));
  const afterSpace = text.indexOf(' ', at - SNIPPET_LEAD) + 1 || at;
  const start = at > SNIPPET_LEAD ? Math.min(at, afterSpace) : 0;
  const shown = [...text.slice(start)].slice(0, SNIPPET_LENGTH).join('');
  return `${start > 0 || passage.position > 0 ? '…' : ''}${shown}${start + shown.length < text.length ? '…' : ''}`;
}
