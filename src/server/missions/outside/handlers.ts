import type { Selectable } from 'kysely';
import { AetherError } from '../../../common/errors.ts';
import type { ParsedInputOf } from '../../../common/operations/contract.ts';
import type { Implementation, Report } from '../../../common/operations/implementations.ts';
import { type Operations, operations } from '../../../common/operations/index.ts';
import { peopleOf } from '../../access/index.ts';
import { notify } from '../../inbox/index.ts';
import {
  type Call,
  type Db,
  type Handler,
  implement,
  iso,
  may,
  type Tables,
  type Tx,
} from '../../platform/index.ts';
import { halt, start } from '../approval.ts';
import { amendTask, change, move, refuseUnless } from '../changing.ts';
import { refuseOtherGraph } from '../drafting.ts';
import type { Parts } from '../parts.ts';
import { type Plan, planReader } from '../plan.ts';
import { approvedOf, readMission, readWork, settingsOf, tasksOf, type Work } from '../work.ts';
import { taskAfter, tasksAfterVerifying } from './order.ts';

type ReportCall = Call<ParsedInputOf<Operations['implementations']['report']>>;
type ReportRow = Selectable<Tables['mission_reports']>;

const MAX_REPORTS = 5000;

export function implementationHandlers(parts: Parts): Handler[] {
  const { db } = parts.platform.store;
  return [
    implement(operations.implementations.get, {
      effect: 'read',
      needs: ({ id }) => may('view', 'mission', id),
      run: ({ input }) => show(db, input.id),
    }),
    implement(operations.implementations.report, {
      effect: 'write',
      needs: ({ id }) => may('edit', 'mission', id),
      run: (call) => take(parts, call).then(() => show(db, call.input.id)),
    }),
  ];
}

function readReports(db: Db, id: string): Promise<ReportRow[]> {
  return db
    .selectFrom('mission_reports')
    .selectAll()
    .where('mission_id', '=', id)
    .orderBy('position')
    .execute();
}

function claimOf(reports: ReportRow[], { mission }: Work): ReportRow | undefined {
  return reports.find(({ version }) => version === mission.version);
}

async function show(db: Db, id: string): Promise<Implementation> {
  const work = await readWork(db, id);
  const { mission, version } = work;
  const reports = await readReports(db, id);
  const personOf = await peopleOf(
    db,
    reports.map(({ user_id }) => user_id),
  );
  const isApproved = version !== undefined && mission.state !== 'draft';
  const claim = isApproved ? claimOf(reports, work) : undefined;
  return {
    missionId: id,
    state: mission.state,
    graphRevision: mission.graph_revision,
    planRevision: isApproved ? version.plan_revision : null,
    verify: settingsOf(mission).verify,
    approvedBy: isApproved ? approvedOf(work).by : null,
    claimedBy: claim ? personOf(claim.user_id) : null,
    tasks: tasksOf(mission).map((task) => ({
      ...task,
      state: work.tasks.find(({ task_id }) => task_id === task.id)?.state ?? null,
    })),
    reports: reports.map(({ position, version, user_id, via, at, report }) => ({
      id: String(position),
      version,
      by: personOf(user_id),
      via,
      at: iso(at),
      report: JSON.parse(report),
    })),
  };
}

/** A claim is made under the document's own lock, so that no edit slips between the look at the plan and its locking. */
async function take(parts: Parts, call: ReportCall): Promise<void> {
  const { id, report } = call.input;
  const { document_id: documentId } = await readMission(parts.platform.store.db, id);
  call.audit({ action: report.action });
  const apply = (tx: Tx, plan?: Plan): Promise<void> =>
    change(parts, tx, id, (work) => record(parts, tx, call, { work, plan }));
  if (report.action !== 'start_implementation' || documentId === null) return call.transact(apply);
  await parts.rooms.edit(call, documentId, async (doc, tx) =>
    apply(tx, (await planReader(tx, documentId, []))(doc)),
  );
}

async function record(
  parts: Parts,
  tx: Tx,
  { input, caller }: ReportCall,
  { work, plan }: { work: Work; plan: Plan | undefined },
): Promise<void> {
  const { id, report, idempotencyKey } = input;
  const reports = await readReports(tx, id);
  const earlier = reports.find(
    (row) => row.user_id === caller.userId && row.idempotency_key === idempotencyKey,
  );
  if (earlier?.report === JSON.stringify(report)) return;
  if (earlier)
    throw new AetherError('conflict', 'This idempotency key has been used for a different call.', {
      remedy: 'Use a new key for each new call.',
    });
  if (reports.length >= MAX_REPORTS)
    throw new AetherError('too_large', `A mission takes at most ${MAX_REPORTS} reports.`);
  const claim = work.mission.state === 'claimed' ? claimOf(reports, work) : undefined;
  if (claim && claim.user_id !== caller.userId) {
    const { name } = (await peopleOf(tx, [claim.user_id]))(claim.user_id);
    throw new AetherError('forbidden', `${name} has claimed this work.`, {
      remedy: 'A person can revise the mission, which ends the claim.',
    });
  }
  if (report.action === 'start_implementation') await claimWork(parts, tx, work, { ...report, plan });
  else await progress(parts, tx, work, report);
  const row = {
    mission_id: id,
    position: reports.length + 1,
    version: work.mission.version,
    user_id: caller.userId,
    via: caller.via?.name,
  };
  await tx
    .insertInto('mission_reports')
    .values({
      ...row,
      idempotency_key: idempotencyKey,
      report: JSON.stringify(report),
      at: parts.platform.now(),
    })
    .execute();
}

async function claimWork(
  parts: Parts,
  tx: Tx,
  work: Work,
  seen: { graphRevision: number; planRevision: string; plan: Plan | undefined },
): Promise<void> {
  refuseUnless(work.mission, 'claimed');
  refuseOtherGraph(work.mission.graph_revision, seen.graphRevision);
  const approved = work.version?.plan_revision;
  if (seen.plan?.revision !== approved || seen.plan?.openQuestions.length)
    throw new AetherError('conflict', 'The document has changed since it was approved.', {
      remedy: 'A person must approve it again.',
    });
  if (seen.planRevision !== approved)
    throw new AetherError('conflict', 'That is not the plan that was approved.', {
      remedy: 'Read it again.',
    });
  await start(parts, tx, work, approvedOf(work));
}

async function progress(
  parts: Parts,
  tx: Tx,
  work: Work,
  report: Exclude<Report, { action: 'start_implementation' }>,
): Promise<void> {
  const { mission } = work;
  refuseUnless(mission, 'reported');
  if (report.action === 'request_revision') {
    await halt(parts, tx, work, 'revised');
    const notice = {
      userId: approvedOf(work).by.id,
      resourceId: mission.id,
      note: `Its agent asks for a revision: ${report.text}`,
    };
    return notify(tx, { ...notice, kind: 'mission_needs_you' }, parts.platform.now());
  }
  const rows =
    report.action === 'report_verification' ? tasksAfterVerifying(work, report) : [taskAfter(work, report)];
  for (const row of rows) await amendTask(tx, row, { state: row.state, problem: row.problem });
  if (report.action === 'report_verification' && report.passed) await move(parts, tx, mission, 'reported');
}
