// A schedule runs the revision that its owner accepted. Each edit to its target is judged in that edit's own
// transaction: one by the owner's own hand moves the revision on, and any other leaves it behind until they accept.
import { AetherError } from '../../common/errors.ts';
import { notify, withdraw } from '../inbox/index.ts';
import { type Caller, digestOf, type Tx } from '../platform/index.ts';
import type { Parts } from './parts.ts';
import { amend, lockSchedule, ownerOf, type ScheduleRow } from './records.ts';
import { revisionOfNotebook } from './targets/notebook.ts';

type Editor = Pick<Caller, 'userId' | 'via'>;

/** Stands for a target that its schedule's owner can no longer read, or that can no longer run. */
const UNREADABLE = null;

export function revisionColumns(revision: unknown): Pick<ScheduleRow, 'revision' | 'revision_digest'> {
  const json = JSON.stringify(revision);
  return { revision: json, revision_digest: digestOf(json) };
}

export async function pin(parts: Parts, tx: Tx, row: ScheduleRow, revision: unknown): Promise<void> {
  await amend(parts, tx, row.id, { ...revisionColumns(revision), is_behind: 0 });
  const sources = parts.targets[row.target_type].sources?.of(row.target_id, revision);
  if (!sources) return;
  await tx.deleteFrom('schedule_sources').where('schedule_id', '=', row.id).execute();
  await tx
    .insertInto('schedule_sources')
    .values([...new Set(sources)].map((source_id) => ({ schedule_id: row.id, source_id })))
    .execute();
}

async function judge(
  parts: Parts,
  tx: Tx,
  row: ScheduleRow,
  present: unknown,
  editors: Editor[],
): Promise<void> {
  const isSame = revisionColumns(present).revision_digest === row.revision_digest;
  if (isSame && row.is_behind) {
    await amend(parts, tx, row.id, { is_behind: 0 });
    await withdraw(tx, row.id, ['schedule_behind']);
  }
  if (isSame || row.is_behind) return;

  const other = editors.find(({ userId, via }) => userId !== row.owner_id || via);
  if (editors.length > 0 && !other && present !== UNREADABLE) return pin(parts, tx, row, present);
  await amend(parts, tx, row.id, { is_behind: 1 });
  const by = other?.via ? { note: `${other.via.name} made the edit.` } : { actorId: other?.userId };
  const notice = { userId: row.owner_id, resourceId: row.id, ...by };
  await notify(tx, { ...notice, kind: 'schedule_behind' }, parts.platform.now());
}

/** Judges the target as `tx` sees it. With no editors, for a change that came by no operation. */
export async function judgeSources(parts: Parts, tx: Tx, row: ScheduleRow, editors: Editor[]): Promise<void> {
  const { sources } = parts.targets[row.target_type];
  if (!sources) return;
  const owner = { ...ownerOf(row), adminMode: false };
  const present = await sources.read(tx, owner, row.target_id).catch((error: unknown) => {
    if (error instanceof AetherError) return UNREADABLE;
    throw error;
  });
  await judge(parts, tx, row, present, editors);
}

export function followEdits(parts: Parts): void {
  parts.rooms.onEdit('notebook', async (tx, { id, doc, editors }) => {
    const query = tx.selectFrom('schedules').select('id').where('target_id', '=', id);
    const schedules = await query.orderBy('id').execute();
    const present = schedules.length > 0 && revisionOfNotebook(doc);
    for (const schedule of schedules) {
      const row = await lockSchedule(tx, schedule.id);
      if (row) await judge(parts, tx, row, present, editors);
    }
  });

  parts.registry.onWritten(async (tx, caller, targetId) => {
    const query = tx.selectFrom('schedule_sources').select('schedule_id').where('source_id', '=', targetId);
    for (const { schedule_id } of await query.orderBy('schedule_id').execute()) {
      const row = await lockSchedule(tx, schedule_id);
      if (row) await judgeSources(parts, tx, row, [caller]);
    }
  });
}
