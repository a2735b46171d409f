// From a commit back to why it exists. Anyone who may push can write a trailer, so the store has the last word.

import { summaryOf } from '../../common/decisions/answers.ts';
import { cardIdOf } from '../../common/documents/cards.ts';
import { AetherError } from '../../common/errors.ts';
import type { Task } from '../../common/missions/tasks.ts';
import { TRAILERS } from '../../common/missions/trailers.ts';
import type { Origin, Why } from '../../common/operations/why.ts';
import type { Commit } from '../../common/operations/workspaces.ts';
import { peopleOf, selectVisible } from '../access/index.ts';
import { type Caller, type Db, iso } from '../platform/index.ts';
import {
  blameLine,
  commitStarting,
  commitsOf,
  messageOfCommit,
  type PublishedCommit,
  readPublished,
} from '../repositories/index.ts';
import type { CallOf } from './drafting.ts';
import type { Parts } from './parts.ts';
import type { Brief } from './plan.ts';
import { type Approved, commitsIn, type SubmissionRow, verificationOf } from './work.ts';

const MOST_ORIGINS = 200;
const LONGEST_LINE = 1000;

/** A squash keeps its commits' messages, indented or not. */
const SUBMISSION_LINE = new RegExp(`^[ \\t]*${TRAILERS.submission}: (\\w{1,64})\\s*$`, 'gm');

type Named = Origin['mission'];

export async function explain(parts: Parts, call: CallOf<'why'>): Promise<Why> {
  const { db } = parts.platform.store;
  const { input, caller } = call;
  const repository = parts.repositories.of(input.id);
  const { commit: id, line } = await locate(parts, call);
  const [[commit], message] = await Promise.all([
    commitsOf(repository, id, { skip: 0, count: 1 }),
    messageOfCommit(repository, id),
  ]);
  const published = await readPublished(db, input.id, id);
  const original = published?.kind === 'copy' ? published.original_id : id;
  const trailers = [...message.matchAll(SUBMISSION_LINE)].map(([, submissionId]) => submissionId as string);
  const named = trailers.length > 0 ? [...new Set(trailers)] : await submissionsIn(db, published);
  const origins: Origin[] = [];
  for (const submissionId of named.slice(0, MOST_ORIGINS)) {
    const origin = await originOf(db, caller, { workspaceId: input.id, commit: original, submissionId });
    if (origin) origins.push(origin);
  }
  const run = await db
    .selectFrom('runs')
    .leftJoin('run_merges', 'run_id', 'runs.id')
    .select('runs.id')
    .where('workspace_id', '=', input.id)
    .where((where) =>
      where.or([
        where('merge_commit', '=', original),
        where('published_commit', '=', original).and('base_commit', '!=', original),
      ]),
    )
    .executeTakeFirst();
  return {
    commit: commit as Commit,
    line,
    origins,
    hidden: named.length - origins.length,
    run: named.length > 0 ? null : await visible(db, caller, run?.id ?? published?.work_id),
  };
}

/** A squash on the remote may be given any message, so the record says which submissions it holds. */
async function submissionsIn(db: Db, published: PublishedCommit | undefined): Promise<string[]> {
  if (published?.kind !== 'merge') return [];
  const candidate = await db
    .selectFrom('mission_candidates')
    .selectAll()
    .where((where) => where.and({ mission_id: published.work_id, commit_id: published.original_id }))
    .executeTakeFirst();
  return candidate ? commitsIn(candidate).map(({ submissionId }) => submissionId) : [];
}

async function locate(
  { repositories }: Parts,
  { input, caller, signal }: CallOf<'why'>,
): Promise<Pick<Why, 'line'> & { commit: string }> {
  const { baseBranch, empty } = await repositories.get(input.id);
  const repository = repositories.of(input.id);
  const [, file, digits] = /^(?:\.\/)?(.+):([1-9]\d{0,8})$/s.exec(input.at) ?? [];
  const branch = file === undefined ? input.at : (input.branch ?? baseBranch);
  const tip = empty ? null : await repositories.tipFor(caller, input.id, branch);
  if (tip && file !== undefined) {
    const place = { path: file, number: Number(digits) };
    const { commit, text } = await blameLine(repository, tip, place, signal);
    return { commit, line: { ...place, text: text.slice(0, LONGEST_LINE) } };
  }
  const commit = empty || file !== undefined ? null : ((await commitStarting(repository, input.at)) ?? tip);
  if (commit) return { commit, line: null };
  throw new AetherError(
    'not_found',
    `The workspace has no ${file === undefined ? 'commit or branch' : 'branch'} ${branch}.`,
    {
      remedy: "Give a commit's id, or FILE:LINE.",
    },
  );
}

async function visible(db: Db, caller: Caller, id: string | null | undefined): Promise<Named | null> {
  const row = id && (await selectVisible(db, caller).where('resources.id', '=', id).executeTakeFirst());
  return row ? { id: row.id, name: row.name } : null;
}

interface Claim {
  workspaceId: string;
  commit: string;
  submissionId: string;
}

async function originOf(
  db: Db,
  caller: Caller,
  { workspaceId, commit, submissionId }: Claim,
): Promise<Origin | undefined> {
  const submission = await db
    .selectFrom('mission_submissions')
    .innerJoin('missions', 'missions.id', 'mission_id')
    .selectAll('mission_submissions')
    .select('document_id')
    .where((where) => where.and({ 'mission_submissions.id': submissionId, workspace_id: workspaceId }))
    .executeTakeFirst();
  const mission = await visible(db, caller, submission?.mission_id);
  if (!submission || !mission) return undefined;

  const candidates = await db
    .selectFrom('mission_candidates')
    .selectAll()
    .where('mission_id', '=', mission.id)
    .orderBy('id', 'desc')
    .execute();
  const passed = candidates.find(
    (row) =>
      verificationOf(row).state === 'passed' &&
      commitsIn(row).some((each) => each.commit === commit && each.submissionId === submissionId),
  );
  const version = await db
    .selectFrom('mission_versions')
    .selectAll()
    .where((where) => where.and({ mission_id: mission.id, number: passed?.version ?? submission.version }))
    .executeTakeFirstOrThrow();
  const approved: Approved = JSON.parse(version.approved);
  const { id, title, goal, acceptance } = approved.tasks.find(
    (task) => task.id === submission.task_id,
  ) as Task;
  const deliverer = passed?.delivered_to ? passed.delivered_by : null;
  return {
    exact: passed !== undefined,
    mission,
    task: { id, title, goal, acceptance },
    run: await visible(db, caller, submission.run_id),
    summary: submission.summary,
    approvedBy: approved.by,
    approvedAt: iso(version.approved_at),
    verify: passed ? verificationOf(passed).command : null,
    deliveredBy: deliverer ? (await peopleOf(db, [deliverer]))(deliverer) : null,
    deliveredAt: deliverer ? iso(passed?.delivered_at ?? null) : null,
    plan: await planOf(db, caller, submission, approved.briefs[id] as Brief),
  };
}

async function planOf(
  db: Db,
  caller: Caller,
  { document_id }: SubmissionRow & { document_id: string | null },
  brief: Brief,
): Promise<Origin['plan']> {
  const document = await visible(db, caller, document_id);
  if (!document) return null;
  const evidence: NonNullable<Origin['plan']>['evidence'] = [];
  for (const { id, title, sql, resultId } of brief.evidence) {
    const source = await db
      .selectFrom('evidence')
      .select('notebook_id')
      .where('id', '=', id)
      .executeTakeFirst();
    evidence.push({ id, title, sql, resultId, notebook: await visible(db, caller, source?.notebook_id) });
  }
  return {
    document,
    passages: brief.passages
      .filter(({ markdown }) => !cardIdOf(markdown))
      .map(({ blockId, markdown }) => ({ blockId, markdown })),
    decisions: brief.decisions.map((decision) => ({ ...decision, answer: summaryOf(decision.answer) })),
    evidence,
  };
}
