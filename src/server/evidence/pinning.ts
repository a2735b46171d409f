import { AetherError } from '../../common/errors.ts';
import { newId } from '../../common/ids.ts';
import type { ParsedInputOf } from '../../common/operations/contract.ts';
import type { EvidenceChanges, Pin } from '../../common/operations/evidence.ts';
import type { Operations } from '../../common/operations/index.ts';
import { insertCard } from '../documents/index.ts';
import { type Call, isDuplicate, type Tx } from '../platform/index.ts';
import type { Parts } from './parts.ts';
import { type EvidenceRow, findEvidence } from './records.ts';
import { changesSince, hasOtherView, readSource, type Source } from './source.ts';

type CallOf<Verb extends keyof Operations['evidence']> = Call<ParsedInputOf<Operations['evidence'][Verb]>>;

interface NewPin {
  evidenceId: string;
  number: number;
  view: Pin['view'];
  source: Source;
  changes: EvidenceChanges | null;
}

/** Answers with the new evidence's id. */
export async function pin(parts: Parts, call: CallOf<'pin'>): Promise<string> {
  const { input } = call;
  const source = await readSource(parts, call, input);
  const { cell } = source;
  const view = input.view ?? cell.view;
  const evidenceId = newId(parts.platform.now());
  const store = await prepare(parts, call, { evidenceId, number: 1, view, source, changes: null });
  async function record(tx: Tx): Promise<void> {
    await tx
      .insertInto('evidence')
      .values({
        id: evidenceId,
        document_id: input.id,
        title: input.title ?? ((view === 'chart' && cell.chart?.title) || cell.name || 'Query result'),
        notebook_id: input.notebookId,
        cell_id: cell.id,
        created_at: parts.platform.now(),
      })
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

export function sourceOf(parts: Parts, call: Call, pinned: EvidenceRow, resultId?: string): Promise<Source> {
  return readSource(parts, call, { notebookId: pinned.notebook_id, cellId: pinned.cell_id, resultId });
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
        pinned_at: platform.now(),
      })
      .execute();
    await resources.touch(tx, input.id);
  };
}
