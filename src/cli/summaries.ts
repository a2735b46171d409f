// Answers that nest too deeply to read in a terminal, cut down to what a person looks for. `--json` has the whole.
import { formatBytes } from '../common/bytes.ts';
import { summaryOf } from '../common/decisions/answers.ts';
import type { Thread } from '../common/operations/comments.ts';
import type { OutputOf } from '../common/operations/contract.ts';
import type { Dashboard } from '../common/operations/dashboards.ts';
import type { Decision, Question } from '../common/operations/decisions.ts';
import type { DiskUsage, Environment } from '../common/operations/environments.ts';
import type { Evidence } from '../common/operations/evidence.ts';
import type { Publication } from '../common/operations/github.ts';
import type { Implementation } from '../common/operations/implementations.ts';
import type { OperationName, Operations } from '../common/operations/index.ts';
import type { Mission } from '../common/operations/missions.ts';
import type { Firing, Schedule } from '../common/operations/schedules.ts';

/** `name` is that of the operation, or of the one that it `answersLike`. */
export function summarize(name: string, answer: unknown): unknown {
  const summary = SUMMARIES.get(name as OperationName);
  return summary ? summary(answer as never) : answer;
}

const SUMMARIES = new Map<OperationName, (answer: never) => unknown>([
  ['missions.get', ofMission],
  ['dashboards.get', ofDashboard],
  ['widgets.add', ofDashboard],
  ['comments.add', ofThread],
  ['comments.accept', ofThread],
  ['comments.dismiss', ofThread],
  ['comments.reopen', ofThread],
  ['questions.ask', ofQuestion],
  ['questions.draft', ofQuestion],
  ['questions.answer', ofQuestion],
  ['questions.withdraw', ofQuestion],
  ['questions.reopen', ofQuestion],
  ['decisions.list', ({ items }: { items: Decision[] }) => ({ items: items.map(ofDecision) })],
  ['decisions.link', ofDecision],
  ['evidence.pin', ofEvidence],
  ['evidence.refresh', ofEvidence],
  ['evidence.compare', ofComparison],
  ['github.pullRequest', ofPublication],
  ['github.publish', ofPublication],
  ['github.refresh', ofPublication],
  ['schedules.list', (page: { items: Schedule[] }) => ({ ...page, items: page.items.map(ofSchedule) })],
  ['schedules.history', (page: { items: Firing[] }) => ({ ...page, items: page.items.map(ofFiring) })],
  ['schedules.get', ofWholeSchedule],
  ['schedules.update', ofWholeSchedule],
  ['schedules.pause', ofWholeSchedule],
  ['schedules.resume', ofWholeSchedule],
  ['schedules.accept', ofWholeSchedule],
  ['implementations.get', ofImplementation],
  ['implementations.report', ofImplementation],
  ['env.get', ofEnvironment],
  ['env.save', ofEnvironment],
  ['env.reset', ofEnvironment],
  ['disk.get', ofDisk],
]);

function ofDashboard({ id, name, draft, published }: Dashboard): object {
  const shown = draft ?? published;
  return {
    ...{ id, name, publishedBy: published?.publishedBy, publishedAt: published?.publishedAt },
    revision: draft?.revision,
    fingerprint: draft?.fingerprint,
    ...shown?.settings,
    widgets: shown?.widgets.map(({ id, kind, title, uses, sql, text, cellId }) => ({
      ...{ id, kind, title, uses },
      shows: kind === 'text' ? text : (sql ?? (cellId && "a notebook's cell")),
    })),
    variables: shown?.variables.map(({ name, type, value }) => ({ name, type, default: value })),
    unpublished: draft?.changes.map(({ what, by }) => ({ what, by })),
  };
}

function ofEnvironment({ savedAt, readOnly, ...environment }: Environment): object {
  const runsStartFrom = savedAt ? `your system, as saved at ${savedAt}` : 'the standard system';
  return { ...environment, runsStartFrom, note: readOnly && `${readOnly.message} ${readOnly.remedy}` };
}

function ofDisk({ freeBytes, totalBytes, undeletedBytes, parts, members }: DiskUsage): object {
  const ofPool = (pool: DiskUsage['members'][number]['runCache']): string | null =>
    pool && formatBytes(pool.bytes) + (pool.inUse ? ', in use' : '');
  return {
    free: `${formatBytes(freeBytes)} of ${formatBytes(totalBytes)}`,
    notYetDeleted: undeletedBytes > 0 ? formatBytes(undeletedBytes) : null,
    dataDirectory: parts.map(({ name, bytes }) => ({ name, size: formatBytes(bytes) })),
    members: members.map((member) => ({
      name: member.name,
      home: formatBytes(member.homeBytes),
      environment: formatBytes(member.environmentBytes),
      runCache: ofPool(member.runCache),
      terminalCache: ofPool(member.terminalCache),
    })),
  };
}

function ofQuestion({ draft, decision, ...question }: Question): object {
  if (!decision) return { ...question, draft: summaryOf(draft) };
  const { answer, decidedBy, decidedAt } = decision;
  return { ...question, answer: summaryOf(answer), decidedBy, decidedAt };
}

function ofDecision(decision: Decision): object {
  return { ...decision, answer: (decision.reopenedAt ? '(reopened) ' : '') + summaryOf(decision.answer) };
}

function ofEvidence({ pin: { view, sql, result, runBy }, ...item }: Evidence): object {
  return { ...item, view, sql, rows: result.rowCount, runBy, runAt: result.createdAt };
}

function ofSchedule({ id, name, description, timezone, nextAt, last, ...schedule }: Schedule): object {
  const waits = schedule.behind || schedule.proposedBy !== null;
  const state = [schedule.paused ? 'paused' : 'on', ...(waits ? ['needs review'] : [])];
  return { id, name, when: `${description} (${timezone})`, state, nextAt, last: last?.status };
}

function ofWholeSchedule(schedule: Schedule): object {
  const { target, cron, params, notify, query, inbox, emails, webhook, problem } = schedule;
  return {
    ...ofSchedule(schedule),
    [target.type]: target,
    cron,
    params,
    notify,
    query,
    inbox,
    emails,
    webhook,
    problem: problem?.message,
  };
}

function ofThread({ id, state, quote, text }: Thread): object {
  return { id, state, quote, text };
}

function ofFiring({ status, startedAt, durationMs, error, runId, steps }: Firing): object {
  const results = steps.flatMap(({ label, rowCount }) => (rowCount === null ? [] : `${label}: ${rowCount}`));
  return { startedAt, status, durationMs, outcome: error?.message ?? (runId ? `run ${runId}` : results) };
}

function ofMission(mission: Mission): object {
  const { id, name, state, workspace, target, agent, verify, graphRevision, planRevision, candidate } =
    mission;
  return {
    ...{ id, name, state, workspace, target, agent, verify, graphRevision, planRevision },
    candidate: candidate && `${candidate.commit} (${candidate.verification.state})`,
    tasks: mission.tasks.map((task) => ({
      id: task.id,
      state: task.effect ?? task.state ?? 'draft',
      title: task.title,
      after: task.dependsOn,
      work: task.branch ? `branch ${task.branch}` : task.run && `run ${task.run.id}`,
    })),
    needs: mission.needs.map(({ kind, message }) => ({ kind, message })),
  };
}

function ofPublication({ repository, pullRequest }: Publication): object {
  if (!pullRequest) return { repository, pullRequest: 'none' };
  const { url, title, state, base, outdated, checkedAt, problem, checks } = pullRequest;
  return { url, title, state, base, outdated, checkedAt, problem: problem?.message, checks };
}

function ofImplementation({ tasks, reports, ...implementation }: Implementation): object {
  return {
    ...implementation,
    tasks: tasks.map(({ id, state, title, dependsOn }) => ({ id, state, title, after: dependsOn })),
    reports: reports.map(({ at, by, report }) => ({ at, by, text: Object.values(report).join(' ') })),
  };
}

function ofComparison({ changes, ...state }: OutputOf<Operations['evidence']['compare']>): object {
  const { columns, added, removed, sqlBefore, sqlAfter, ...rest } = changes;
  const tableOf = (rows: unknown[][]): object[] =>
    rows.map((row) => Object.fromEntries(columns.map(({ name }, index) => [name, row[index]])));
  return {
    ...state,
    ...(sqlBefore !== sqlAfter && { sqlBefore, sqlAfter }),
    ...rest,
    rowsRemoved: removed.count,
    rowsAdded: added.count,
    removed: tableOf(removed.rows),
    added: tableOf(added.rows),
  };
}
