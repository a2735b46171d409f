// What each task takes from its document.
import { summaryOf } from '../../common/decisions/answers.ts';
import type { TaskSources } from '../../common/operations/missions.ts';
import { selectVisible } from '../access/index.ts';
import type { Caller } from '../platform/index.ts';
import { readPlan } from './drafting.ts';
import type { Parts } from './parts.ts';
import { approvedOf, readWork, tasksOf } from './work.ts';

/** A mission can be shared more widely than its document, whose words stay with the document's readers. */
export async function listSources(parts: Parts, caller: Caller, id: string): Promise<TaskSources[]> {
  const { db } = parts.platform.store;
  const work = await readWork(db, id);
  const { mission, version } = work;
  const document = await selectVisible(db, caller)
    .where('resources.id', '=', mission.document_id ?? '')
    .executeTakeFirst();
  if (!document) return [];
  const { briefs } =
    version && mission.state !== 'draft'
      ? approvedOf(work)
      : await readPlan(parts, document.id, tasksOf(mission));
  return Object.entries(briefs).map(([taskId, { passages, decisions, evidence }]) => ({
    taskId,
    passages: passages.map(({ blockId, markdown }) => ({ blockId, markdown })),
    decisions: decisions.map((decision) => ({ ...decision, answer: summaryOf(decision.answer) })),
    evidence: evidence.map(({ rows: _, ...pinned }) => pinned),
  }));
}
