import { refuseUnknownColumns } from '../../common/charts/columns.ts';
import { AetherError } from '../../common/errors.ts';
import { newId } from '../../common/ids.ts';
import type { ParsedInputOf } from '../../common/operations/contract.ts';
import type { EvidenceChanges, Pin } from '../../common/operations/evidence.ts';
import type { Operations } from '../../common/operations/index.ts';
import { insertCard } from '../documents/index.ts';
import { type Call, isDuplicate, type Tables, type Tx } from '../platform/index.ts';
import type { Parts } from './parts.ts';
import { earlierRun, queryOf, runQuery } from './query.ts';
import { type EvidenceRow, findEvidence } from './records.ts';
import { changesSince, hasOtherView, readSource, type Source, sourceFrom } from './source.ts';

type CallOf<Verb extends keyof Operations['evidence']> = Call<ParsedInputOf<Operations['evidence'][Verb]>>;

interface NewPin {
  evidenceId: string;
  number: number;
  view: Pin['view'];
  source: Source;
  changes: EvidenceChanges | null;
}

type Origin = Pick<Tables['evidence'], 'title'> &
  Partial<Pick<Tables['evidence'], 'notebook_id' | 'cell_id' | 'query'>>;

/** Answers with the new evidence's id. */
export async function pin(parts: Parts, call: CallOf<'pin'>): Promise<string> {
  const { input } = call;
  const source = await readSource(parts, call, input);
  const { cell } = source;
  const view = input.view ?? cell.view;
  const title = input.title ?? ((view === 'chart' && cell.chart?.title) || cell.name || 'Query result');
  return addEvidence(
    parts,
    call,
    { title, notebook_id: input.notebookId, cell_id: cell.id },
    { view, source },
  );
}

/** Answers with the new evidence's id. */
export async function pinQuery(parts: Parts, call: CallOf<'pinQuery'>): Promise<string> {
  const { title, chart = null, sql, connectorId, tables } = call.input;
  const query = { sql, connectorId, tables };
  const result = await runQuery(parts, call, query);
  if (chart) refuseUnknownColumns(chart, result.columns);
  const source = sourceFrom(result, { chart, pivot: null });
  return addEvidence(
    parts,
    call,
    { title, query: JSON.stringify(query) },
    { view: chart ? 'chart' : 'table', source },
  );
}

async function addEvidence(
  parts: Parts,
  call: CallOf<'pin'> | CallOf<'pinQuery'>,
  origin: Origin,
  first: Pick<NewPin, 'view' | 'source'>,
): Promise<string> {
  const evidenceId = newId(parts.platform.now());
  const store = await prepare(parts, call, { ...first, evidenceId, number: 1, changes: null });
  async function record(tx: Tx): Promise<void> {
    await tx
      .insertInto('evidence')
      .values({ ...origin, id: evidenceId, document_id: call.input.id, created_at: parts.platform.now() })
      .execute();
    await store(tx);
  }
  await insertCard(parts, call, { component: 'Evidence', id: evidenceId, record });
  return evidenceId;
}

export async function refresh(parts: Parts, call: CallOf<'refresh'>): Promise<void> {
  const pinned = await findEvidence(parts.platform.store.db, call.input);
  const source = await sourceOf(parts, call, pinned, call.input.resultId);
  if (isPinned(pinned, source)) {
    throw new AetherError('conflict', "The cell's present result is the one that is pinned.", {
      remedy: 'Run the cell again first.',
    });
  }
  const changes = await changesSince(parts, call, pinned, source);
  const next = { evidenceId: pinned.evidence_id, number: pinned.number + 1, view: pinned.view };
  try {
    await call.transact(await prepare(parts, call, { ...next, source, changes }));
  } catch (error) {
    if (!isDuplicate(error)) throw error;
    throw new AetherError('conflict', 'Someone else has just refreshed this evidence.', {
      remedy: 'Look at what it shows now.',
    });
  }
}

export async function sourceOf(
  parts: Parts,
  call: Call,
  pinned: EvidenceRow,
  resultId?: string,
): Promise<Source> {
  const query = queryOf(pinned);
  if (!query) {
    const cell = { notebookId: pinned.notebook_id as string, cellId: pinned.cell_id as string };
    return readSource(parts, call, { ...cell, resultId });
  }
  const result = await (resultId
    ? earlierRun(parts, call, { ...query, sql: pinned.sql }, resultId)
    : runQuery(parts, call, query));
  return sourceFrom(result, { chart: JSON.parse(pinned.chart), pivot: null });
}

export function isPinned(pinned: EvidenceRow, source: Source): boolean {
  return pinned.source_result_id === source.result.id && !hasOtherView(pinned, source);
}

/** Copies the result, which takes time, and gives the writes that make the copy the document's. */
async function prepare(
  { platform, queries, resources }: Parts,
  { input, caller, audit }: Call<{ id: string }>,
  { evidenceId, number, view, source, changes }: NewPin,
): Promise<(tx: Tx) => Promise<void>> {
  const copy = await queries.copyForOthers(caller, source.result.id);
  audit({ evidenceId, resultId: source.result.id });
  return async (tx) => {
    await copy.handOver(tx, input.id);
    await tx
      .insertInto('evidence_pins')
      .values({
        id: newId(platform.now()),
        evidence_id: evidenceId,
        number,
        result_id: copy.id,
        source_result_id: source.result.id,
        view,
        chart: JSON.stringify(source.cell.chart),
        pivot: JSON.stringify(source.cell.pivot),
        changes: JSON.stringify(changes),
        sql: source.sql,
        pinned_by: caller.userId,
        via: caller.via?.name,
        pinned_at: platform.now(),
      })
      .execute();
    await resources.touch(tx, input.id);
  };
}
