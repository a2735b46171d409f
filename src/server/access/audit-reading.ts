// Reading the audit log, exporting it, and forgetting its old entries.
import { Readable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { type Selectable, type SqlBool, sql } from 'kysely';
import { timeDigitsOf } from '../../common/ids.ts';
import { type AuditEntry, type AuditFilter, auditOperations } from '../../common/operations/audit.ts';
import { asInertText } from '../../common/results/formulas.ts';
import {
  DAY,
  type Db,
  type Handler,
  implement,
  iso,
  type Job,
  newestFirst,
  ORG_ADMIN,
  type Page,
  type PageRequest,
  type Platform,
  readPage,
  type Tables,
} from '../platform/index.ts';

const { audit } = auditOperations;

const BATCH = 1000;

const CSV_FIELDS: Record<string, (entry: AuditEntry) => string | null | undefined> = {
  at: ({ at }) => at,
  actor_name: ({ actor }) => actor?.name,
  actor_email: ({ actor }) => actor?.email,
  via: ({ via }) => via?.name,
  admin_mode: ({ adminMode }) => String(adminMode),
  operation: ({ operation }) => operation,
  outcome: ({ outcome }) => outcome,
  target_id: ({ targetId }) => targetId,
  target_name: ({ targetName }) => targetName,
  details: ({ details }) => JSON.stringify(details),
  id: ({ id }) => id,
};

function entryOf(
  row: Selectable<Tables['audit_entries']> & Record<'name' | 'email', string | null>,
): AuditEntry {
  const { name, email } = row;
  return {
    id: row.id,
    at: iso(row.at),
    actor: name === null || email === null ? null : { id: row.actor_id, name, email },
    operation: row.operation,
    outcome: row.outcome,
    targetId: row.target_id,
    targetName: row.target_name,
    adminMode: row.admin_mode === 1,
    via: row.via === null ? null : JSON.parse(row.via),
    details: JSON.parse(row.details),
  };
}

async function readEntries(
  db: Db,
  orgId: string,
  wanted: AuditFilter & PageRequest,
): Promise<Page<AuditEntry>> {
  const { actorId, targetId, operation, outcome, adminMode, indirect, search = '', since, before } = wanted;
  let query = db
    .selectFrom('audit_entries')
    .leftJoin('users', 'users.id', 'actor_id')
    .selectAll('audit_entries')
    .select(['users.name', 'users.email'])
    .where('org_id', '=', orgId);
  if (actorId) query = query.where('actor_id', '=', actorId);
  if (targetId) query = query.where('target_id', '=', targetId);
  if (operation) query = query.where(isLike(sql`operation || '.'`, `${escaped(operation)}.%`));
  if (outcome) query = query.where('outcome', '=', outcome);
  if (adminMode !== undefined) query = query.where('admin_mode', '=', Number(adminMode));
  if (indirect !== undefined) query = query.where('via', indirect ? 'is not' : 'is', null);
  // An entry's id begins with its time, and unlike that has an index.
  if (since) query = query.where('audit_entries.id', '>=', idPrefixAt(since));
  if (before) query = query.where('audit_entries.id', '<', idPrefixAt(before));
  for (const word of search.split(/\s+/).filter(Boolean)) query = query.where(mentions(word));
  const page = await readPage(query, newestFirst('audit_entries'), wanted);
  return { ...page, items: page.items.map(entryOf) };
}

function idPrefixAt(moment: string): string {
  return timeDigitsOf(Math.max(0, Date.parse(moment)));
}

/** Details are JSON, where a quote has a backslash. SQLite folds the case of ASCII letters alone. */
function mentions(word: string): ReturnType<typeof isLike> {
  const text = sql`operation || ' ' || coalesce(target_name, '') || ' ' || coalesce(via, '') || details
    || coalesce(users.name || ' ' || users.email, '')`;
  const lower = word.toLowerCase();
  const capitalised = lower.replace(/^./u, (letter) => letter.toUpperCase());
  const cases = /\P{ASCII}/u.test(word) ? [word, lower, capitalised, word.toUpperCase()] : [word];
  const spellings = new Set(cases.flatMap((each) => [each, JSON.stringify(each).slice(1, -1)]));
  const tests = [...spellings].map((spelling) => isLike(text, `%${escaped(spelling)}%`));
  return sql<SqlBool>`(${sql.join(tests, sql` or `)})`;
}

function escaped(text: string): string {
  return text.replace(/[!%_]/g, '!$&');
}

function isLike(text: ReturnType<typeof sql>, pattern: string): ReturnType<typeof sql<SqlBool>> {
  return sql<SqlBool>`lower(${text}) like lower(${pattern}) escape '!'`;
}

function csvLine(values: (string | null | undefined)[]): string {
  const field = (text: string): string => (/[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  return `${values.map((value) => field(asInertText(value ?? ''))).join(',')}\r\n`;
}

async function* exported(db: Db, orgId: string, filter: AuditFilter, isCsv: boolean): AsyncGenerator<Buffer> {
  const lineOf = (entry: AuditEntry): string =>
    isCsv ? csvLine(Object.values(CSV_FIELDS).map((of) => of(entry))) : `${JSON.stringify(entry)}\n`;
  if (isCsv) yield Buffer.from(csvLine(Object.keys(CSV_FIELDS)));
  let cursor: string | undefined;
  do {
    const page = await readEntries(db, orgId, { ...filter, limit: BATCH, cursor });
    yield Buffer.from(page.items.map(lineOf).join(''));
    cursor = page.nextCursor ?? undefined;
    // SQLite answers without waiting, so a fast reader would otherwise have the server to itself.
    await setImmediate();
  } while (cursor);
}

export function auditHandlers({ store }: Platform): Handler[] {
  return [
    implement(audit.list, {
      effect: 'read',
      needs: () => ORG_ADMIN,
      run: ({ input, caller }) => readEntries(store.db, caller.orgId, input),
    }),
    implement(audit.export, {
      effect: 'read',
      needs: () => ORG_ADMIN,
      async run({ input: { format, ...filter }, caller, audit }) {
        audit({ format, filter });
        return {
          body: Readable.from(exported(store.db, caller.orgId, filter, format === 'csv')),
          contentType: format === 'csv' ? 'text/csv; charset=utf-8' : 'application/jsonl',
          filename: `audit.${format}`,
        };
      },
    }),
    implement(audit.retention, {
      effect: 'read',
      needs: () => ORG_ADMIN,
      async run({ caller }) {
        const own = store.db.selectFrom('audit_retention').select('days').where('org_id', '=', caller.orgId);
        return (await own.executeTakeFirst()) ?? { days: null };
      },
    }),
    implement(audit.setRetention, {
      effect: 'destroy',
      needs: () => ORG_ADMIN,
      run: ({ input: { days }, caller: { orgId: org_id }, transact, audit }) =>
        transact(async (tx) => {
          audit({ days: days ?? 'for ever' });
          await store.lock(tx, `audit-retention:${org_id}`);
          await tx.deleteFrom('audit_retention').where('org_id', '=', org_id).execute();
          if (days !== null) await tx.insertInto('audit_retention').values({ org_id, days }).execute();
          return { days };
        }),
    }),
  ];
}

/** In batches, since on SQLite everything else waits for each. */
export function retentionJob({ store, now }: Platform): Job {
  return {
    kind: 'access.forget-old-audit-entries',
    everyMs: DAY,
    async run(_, signal) {
      for (const { org_id, days } of await store.db.selectFrom('audit_retention').selectAll().execute()) {
        const old = store.db
          .selectFrom('audit_entries')
          .select('id')
          .where('org_id', '=', org_id)
          .where('at', '<', now() - days * DAY)
          .limit(BATCH);
        for (let isDone = false; !isDone && !signal.aborted; await setImmediate()) {
          const gone = await store.db.deleteFrom('audit_entries').where('id', 'in', old).executeTakeFirst();
          isDone = gone.numDeletedRows < BATCH;
        }
      }
    },
  };
}
