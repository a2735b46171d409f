// Puts members and resources straight into a running server's store, since the API would take minutes for so many.
import { sql } from 'kysely';
import { newId } from '../../src/common/ids.ts';
import { issueCredential } from '../../src/server/access/accounts/credentials.ts';
import { addMember, createUser, nameKey } from '../../src/server/access/index.ts';
import { bitsOf, EVERY_ACTION, PRECEDENCE } from '../../src/server/access/rule.ts';
import { loadConfig } from '../../src/server/index.ts';
import { migrations } from '../../src/server/modules.ts';
import { type Store, type Tx, withStore } from '../../src/server/platform/index.ts';

export interface Seeded {
  id: string;
  token: string;
}

const DEPTH = 10;
export const PROJECT_SIZE = 100;
const SUBJECTS = [
  'revenue',
  'churn',
  'latency',
  'signups',
  'refunds',
  'pricing',
  'retention',
  'inventory',
  'budget',
];

export function inStore<Result>(
  env: Record<string, string>,
  work: (store: Store) => Promise<Result>,
): Promise<Result> {
  return withStore(loadConfig(env), migrations, work);
}

export async function seedMembers(tx: Tx, orgId: string, count: number): Promise<Seeded[]> {
  const members: Seeded[] = [];
  for (let number = 1; number <= count; number++) {
    const user = { name: `Member ${number}`, email: `member${number}@example.com`, passwordHash: null };
    const member = { orgId, userId: await createUser(tx, user, Date.now()) };
    await addMember(tx, { ...member, role: 'member' }, Date.now());
    const { secret } = await issueCredential(tx, member, { kind: 'token', name: 'Bench' }, Date.now());
    members.push({ id: member.userId, token: secret });
  }
  return members;
}

interface Project {
  number: number;
  orgId: string;
  ownerId: string;
  /** A group that may view it. */
  groupId: string | undefined;
}

/** Ten folders, each inside the last, with nine items in each. Gives the folders' ids. */
export async function seedProject(tx: Tx, { number, orgId, ownerId, groupId }: Project): Promise<string[]> {
  const folders = Array.from({ length: DEPTH }, () => newId());
  const entries = folders.flatMap((folder, level) => [
    { id: folder, type: 'folder', name: `Project ${number} part ${level}`, above: folders.slice(0, level) },
    ...SUBJECTS.map((subject, at) => ({
      id: newId(),
      type: level + at === 0 ? 'dashboard' : ['notebook', 'document'][at % 2],
      name: `${subject} report ${number}-${level}`,
      above: folders.slice(0, level + 1),
    })),
  ]);
  const resources = entries.map(({ id, type, name, above }, at) => ({
    ...{ id, type, name, name_key: nameKey(name), tier: Number(type !== 'folder') },
    ...{ org_id: orgId, owner_id: ownerId, parent_id: above.at(-1) ?? null, is_home: 0, version: 0 },
    ...{ created_at: 0, updated_at: number * PROJECT_SIZE + at },
  }));
  const ancestors = entries.flatMap(({ id, above }) =>
    [...above, id].reverse().map((ancestor_id, depth) => ({ resource_id: id, ancestor_id, depth })),
  );
  const own = { subject_id: ownerId, precedence: PRECEDENCE.member, actions: EVERY_ACTION };
  const shared = { subject_id: groupId, precedence: PRECEDENCE.group, actions: bitsOf(['view']) };
  const grants = [
    ...entries.map(({ id }) => ({ resource_id: id, ...own })),
    ...(groupId ? [{ resource_id: folders[0], ...shared }] : []),
  ];
  const written = entries.filter(({ type }) => type === 'notebook' || type === 'document');
  const rooms = written.map(({ id }) => ({
    ...{ id, epoch: id, head: 1, snapshot_seq: 1, snapshot_bytes: 0, log_bytes: 0, trimmed_seq: 1 },
    ...{ sitting: 'created', authors: '[]', sitting_at: 0, edited_at: 0, settles_at: 0 },
  }));
  const passages = written.map(({ id }, at) => {
    const text = `select region, sum(amount) from ledger_${number}x where store = ${at} and day > current_date - 30 group by all`;
    return { room_id: id, position: 0, seq: 1, key: text, text };
  });
  const tables = { resources, resource_ancestors: ancestors, grants, rooms, room_passages: passages };
  for (const [table, rows] of Object.entries(tables)) await tx.insertInto(table).values(rows).execute();
  return folders;
}

/** As PostgreSQL does by itself within a minute. */
export async function settle(store: Store): Promise<void> {
  if (store.shared) await sql`vacuum analyze`.execute(store.db);
}
