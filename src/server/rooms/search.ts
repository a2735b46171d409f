// Finding resources by their names and, for those that have a room, their text.
import { type RawBuilder, type SqlBool, sql } from 'kysely';
import type { ResourceType } from '../../common/access/actions.ts';
import type { SearchHit } from '../../common/operations/resources.ts';
import { holdsWord, resourceOf, selectVisible, type Viewer, wordsOf } from '../access/index.ts';
import { type Db, type Page, type PageOrder, type PageRequest, readPage } from '../platform/index.ts';

const SNIPPET_LENGTH = 160;
const SNIPPET_LEAD = 30;

interface Search extends PageRequest {
  text: string;
  types?: ResourceType[] | undefined;
}

const NAMES_FIRST: PageOrder<{ id: string; is_named: number; updated_at: number }> = {
  by: [
    { column: 'is_named', type: 'number', of: (row) => row.is_named },
    { column: 'updated_at', type: 'number', of: (row) => row.updated_at },
    { column: 'id', type: 'string', of: (row) => row.id },
  ],
  direction: 'desc',
};

export async function search(db: Db, viewer: Viewer, request: Search): Promise<Page<SearchHit>> {
  const words = wordsOf(request.text);
  const inName = (word: string): RawBuilder<SqlBool> => holdsWord('resources.name_key', word);
  const anywhere = (word: string): RawBuilder<SqlBool> => sql`(${inName(word)} or exists (
    select 1 from room_passages where room_id = resources.id and ${holdsWord('room_passages.key', word)}))`;
  const isNamed = sql<number>`case when ${sql.join(words.map(inName), sql` and `)} then 1 else 0 end`;

  let hits = selectVisible(db, viewer)
    .select(isNamed.as('is_named'))
    .where('resources.is_home', '=', 0)
    .where('resources.is_unlisted', '=', 0);
  if (request.types?.length) hits = hits.where('resources.type', 'in', [...new Set(request.types)]);
  for (const word of words) hits = hits.where(anywhere(word));
  const page = await readPage(db.selectFrom(hits.as('hits')).selectAll(), NAMES_FIRST, request);

  const items: SearchHit[] = [];
  for (const row of page.items) {
    const unseen = words.filter((word) => !row.name_key.includes(word));
    items.push({ ...resourceOf(row), snippet: await snippetOf(db, row.id, unseen[0] ?? words[0] ?? '') });
  }
  return { ...page, items };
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
