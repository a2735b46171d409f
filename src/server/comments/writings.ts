// What comments and chat messages share: the members and resources that they name.
import { idsIn, spelledOut, tokenOf } from '../../common/comments/body.ts';
import { MAX_BODY_LENGTH, MAX_REFERENCES } from '../../common/comments/limits.ts';
import { AetherError } from '../../common/errors.ts';
import type { Writing } from '../../common/operations/comments.ts';
import type { Person } from '../../common/operations/fields.ts';
import { selectVisible, type Viewer } from '../access/index.ts';
import { type Db, iso } from '../platform/index.ts';
import type { WritingRow } from './tables.ts';

const EMAIL_MENTION = /(?<![\w@])@([\w.+'-]{1,64}@[\w-]+(?:\.[\w-]+)+)/g;
const IDS_AT_ONCE = 500;

/** Runs a query that takes a list, however long the list is. */
export async function forAll<Row>(
  keys: Iterable<string>,
  select: (keys: string[]) => Promise<Row[]>,
): Promise<Row[]> {
  const all = [...new Set(keys)];
  const rows: Row[][] = [];
  for (let start = 0; start < all.length; start += IDS_AT_ONCE) {
    rows.push(await select(all.slice(start, start + IDS_AT_ONCE)));
  }
  return rows.flat();
}

function membersBy(db: Db, orgId: string, column: 'id' | 'email', keys: string[]): Promise<Person[]> {
  return forAll(keys, (some) =>
    db
      .selectFrom('users')
      .innerJoin('members', 'members.user_id', 'users.id')
      .select(['id', 'name', 'email'])
      .where('org_id', '=', orgId)
      .where(column, 'in', some)
      .execute(),
  );
}

/** The body as it is stored, with each member's `@email` as their id. */
export async function storedBody(db: Db, orgId: string, typed: string): Promise<string> {
  const emails = [...typed.matchAll(EMAIL_MENTION)].map(([mention]) => mention.slice(1).toLowerCase());
  const members = await membersBy(db, orgId, 'email', emails);
  const body = typed.replace(EMAIL_MENTION, (mention, email: string) => {
    const member = members.find((each) => each.email === email.toLowerCase());
    return member ? tokenOf({ sigil: '@', id: member.id }) : mention;
  });
  if (idsIn(body, '@').length + idsIn(body, '#').length > MAX_REFERENCES) {
    throw new AetherError('too_large', `body: names more than ${MAX_REFERENCES} members and resources.`);
  }
  if (body.length > MAX_BODY_LENGTH) {
    throw new AetherError('too_large', `body: longer than ${MAX_BODY_LENGTH} characters, with its mentions.`);
  }
  return body;
}

export interface Names {
  /** One of the authors, or of the other people asked for. */
  person(id: string): Person;
  writingOf(row: WritingRow): Writing;
}

/** Looks up all that some rows name. A linked resource is named only if the viewer may view it. */
export async function namesFor(
  db: Db,
  viewer: Viewer,
  rows: WritingRow[],
  alsoPeople: string[] = [],
): Promise<Names> {
  const authors = byId(
    await forAll([...rows.map((row) => row.author_id), ...alsoPeople], (ids) =>
      db.selectFrom('users').select(['id', 'name', 'email']).where('id', 'in', ids).execute(),
    ),
  );
  const members = byId(
    await membersBy(
      db,
      viewer.orgId,
      'id',
      rows.flatMap((row) => idsIn(row.body, '@')),
    ),
  );
  const linked = await forAll(
    rows.flatMap((row) => idsIn(row.body, '#')),
    (ids) => selectVisible(db, viewer).where('resources.id', 'in', ids).execute(),
  );
  const resources = byId(linked.map(({ id, type, name }) => ({ id, type, name })));
  const person = (id: string): Person => authors.get(id) as Person;

  function writingOf(row: WritingRow): Writing {
    const mentions = idsIn(row.body, '@').flatMap((id) => members.get(id) ?? []);
    const links = idsIn(row.body, '#').flatMap((id) => resources.get(id) ?? []);
    return {
      id: row.id,
      author: person(row.author_id),
      via: row.via ?? undefined,
      body: row.body,
      text: spelledOut(row.body, [...mentions, ...links]),
      mentions,
      links,
      createdAt: iso(row.created_at),
      editedAt: iso(row.edited_at),
      deleted: row.body === '',
    };
  }
  return { person, writingOf };
}

/** For what is copied to where others will read it: no linked resource is named. */
export function textForAnyone({ body, mentions }: Writing): string {
  return spelledOut(body.replace(/<#[0-9a-z]{24}>/g, '#link'), mentions);
}

export function refuseOthers(row: WritingRow, userId: string, what: string): void {
  if (row.author_id !== userId)
    throw new AetherError('forbidden', `Only its author may change or delete a ${what}.`);
}

function byId<Thing extends { id: string }>(things: Thing[]): Map<string, Thing> {
  return new Map(things.map((thing) => [thing.id, thing]));
}
