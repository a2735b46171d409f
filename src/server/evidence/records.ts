// Reading evidence and its pins.
import type { Selectable } from 'kysely';
import { notFound } from '../../common/errors.ts';
import type { Evidence, Pin } from '../../common/operations/evidence.ts';
import type { Resource } from '../../common/operations/resources.ts';
import type { Result } from '../../common/operations/results.ts';
import { peopleOf, resourceOf, selectVisible } from '../access/index.ts';
import { type Caller, type Db, iso, type Tables } from '../platform/index.ts';
import type { Parts } from './parts.ts';
import { needsOf, queryOf } from './query.ts';

export type PinRow = Selectable<Tables['evidence_pins']>;

/** A piece of evidence with its latest pin, whose id is `id`. */
export type EvidenceRow = PinRow & Pick<Tables['evidence'], 'title' | 'notebook_id' | 'cell_id' | 'query'>;

export interface EvidenceRef {
  id: string;
  evidenceId: string;
}

export function latestPins(db: Db, documentId: string, evidenceId?: string): Promise<EvidenceRow[]> {
  return db
    .selectFrom('evidence')
    .innerJoin('evidence_pins', 'evidence_id', 'evidence.id')
    .selectAll('evidence_pins')
    .select(['title', 'notebook_id', 'cell_id', 'query'])
    .where((where) => where.and({ document_id: documentId, evidence_id: evidenceId }))
    .where('number', '=', ({ selectFrom }) =>
      selectFrom('evidence_pins as any_pin')
        .select(({ fn }) => fn.max('any_pin.number').as('last'))
        .whereRef('any_pin.evidence_id', '=', 'evidence.id'),
    )
    .orderBy('evidence.created_at')
    .orderBy('evidence.id')
    .execute();
}

export async function findEvidence(db: Db, { id, evidenceId }: EvidenceRef): Promise<EvidenceRow> {
  const [row] = await latestPins(db, id, evidenceId);
  if (!row) throw notFound('evidence');
  return row;
}

export async function listEvidence(
  parts: Parts,
  caller: Caller,
  { id, evidenceId }: { id: string; evidenceId?: string },
): Promise<Evidence[]> {
  const { db } = parts.platform.store;
  const rows = await latestPins(db, id, evidenceId);
  if (rows.length === 0) return [];
  const pins = await describePins(parts, rows);
  const visible = await selectVisible(db, caller)
    .where('resources.id', 'in', [...new Set(rows.flatMap(sourceIdsOf)), id])
    .execute();
  const sources = new Map<string | null, Resource>(visible.map((row) => [row.id, resourceOf(row)]));
  return rows.map((row, index) => {
    const notebook = sources.get(row.notebook_id);
    return {
      id: row.evidence_id,
      title: row.title,
      notebook: notebook
        ? {
            id: notebook.id,
            name: notebook.name,
            cellId: row.cell_id as string,
            mayRefresh: notebook.actions.includes('share'),
          }
        : null,
      query: row.query === null ? null : describeQuery(sourceIdsOf(row).map((each) => sources.get(each))),
      pinCount: row.number,
      pin: pins[index] as Pin,
    };
  });
}

function sourceIdsOf(row: EvidenceRow): string[] {
  const query = queryOf(row);
  return query ? needsOf(query, 'view').map(({ id }) => id) : [row.notebook_id as string];
}

function describeQuery(sources: (Resource | undefined)[]): Evidence['query'] {
  if (!sources.every((source) => source !== undefined)) return null;
  const mayPin = ({ type, actions }: Resource): boolean =>
    actions.includes('share') && (type !== 'connector' || actions.includes('use'));
  return {
    source: sources.map(({ name }) => name).join(', ') || 'DuckDB',
    mayRefresh: sources.every(mayPin),
  };
}

export async function listPins(parts: Parts, ref: EvidenceRef): Promise<Pin[]> {
  const { db } = parts.platform.store;
  await findEvidence(db, ref);
  const rows = await db
    .selectFrom('evidence_pins')
    .selectAll()
    .where('evidence_id', '=', ref.evidenceId)
    .orderBy('number', 'desc')
    .execute();
  return describePins(parts, rows);
}

async function describePins({ platform, queries }: Parts, rows: PinRow[]): Promise<Pin[]> {
  const results = await queries.describe(rows.map((row) => row.result_id));
  const byId = new Map(results.map((result) => [result.id, result]));
  const personOf = await peopleOf(platform.store.db, [
    ...rows.map((row) => row.pinned_by),
    ...results.map((result) => result.createdBy),
  ]);
  return rows.map((row) => {
    const result = byId.get(row.result_id) as Result;
    return {
      id: row.id,
      result,
      view: row.view,
      chart: JSON.parse(row.chart),
      pivot: JSON.parse(row.pivot),
      sql: row.sql,
      runBy: personOf(result.createdBy),
      pinnedBy: { ...personOf(row.pinned_by), via: row.via ?? undefined },
      pinnedAt: iso(row.pinned_at),
      changes: JSON.parse(row.changes),
    };
  });
}
