// What a document says, as far as a graph depends on it.
import { createHash } from 'node:crypto';
import type * as Y from 'yjs';
import type { Answer } from '../../common/decisions/answers.ts';
import { findTarget } from '../../common/decisions/links.ts';
import { inOrder } from '../../common/missions/graph.ts';
import type { Task } from '../../common/missions/tasks.ts';
import type { Person } from '../../common/operations/fields.ts';
import { openPromptsOf, readDecisions } from '../decisions/index.ts';
import { topBlocksOf } from '../documents/index.ts';
import { latestPins } from '../evidence/index.ts';
import type { Db } from '../platform/index.ts';

/** All that a task was told of its plan. This is stored, and is what a commit is traced back to. */
export interface Brief {
  passages: { blockId: string; digest: string; markdown: string }[];
  decisions: { id: string; subject: string; answer: Answer; decidedBy: Person; decidedAt: string }[];
  evidence: { id: string; pinId: string; resultId: string; title: string; sql: string; rows?: string }[];
}

export interface Plan {
  /** Changes with the words, the standing decisions and the pinned results, and with nothing else. */
  revision: string | null;
  /** What each asks. */
  openQuestions: string[];
  briefs: Record<string, Brief>;
  /** By task: its links that lead nowhere. */
  missing: Record<string, string[]>;
}

const NO_BRIEF: Brief = { passages: [], decisions: [], evidence: [] };

function hashOf(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 20);
}

function byTask<Value>(tasks: Task[], describe: (task: Task) => Value): Record<string, Value> {
  return Object.fromEntries(tasks.map((task) => [task.id, describe(task)]));
}

export function planOfNoDocument(tasks: Task[]): Plan {
  const missing = byTask(tasks, ({ blocks, decisions }) => [...blocks, ...decisions]);
  return { revision: null, openQuestions: [], briefs: byTask(tasks, () => NO_BRIEF), missing };
}

/** Reads the records now, and gives what completes the plan from the text, which may be looked at only briefly. */
export async function planReader(db: Db, documentId: string, tasks: Task[]): Promise<(doc: Y.Doc) => Plan> {
  const decisions = await readDecisions(db, documentId, { reopened_at: null });
  const pins = await latestPins(db, documentId);
  const openQuestions = await openPromptsOf(db, documentId);
  const read = await topBlocksOf();
  return (doc) => {
    const blocks = read(doc);
    const linked = decisions.map((decision) => ({
      decision,
      blockIds: (decision.targets ?? []).flatMap((target) => findTarget(target, blocks).blockId ?? []),
    }));

    /** A task also gets the decisions that led to its passages or were asked in them, and the evidence of those. */
    function briefOf(task: Task): Brief {
      const own = blocks.ids.filter((id) => task.blocks.includes(id));
      const cards = own.flatMap(blocks.recordsIn);
      const related = linked.filter(
        ({ decision, blockIds }) =>
          task.decisions.includes(decision.id) ||
          cards.includes(decision.sourceId) ||
          blockIds.some((id) => own.includes(id)),
      );
      const shown = [...cards, ...related.flatMap(({ blockIds }) => blockIds.flatMap(blocks.recordsIn))];
      return {
        passages: own.map((blockId) => ({
          blockId,
          digest: blocks.digestOf(blockId) as string,
          markdown: blocks.markdownOf(blockId),
        })),
        decisions: related.map(({ decision: { id, subject, answer, decidedBy, decidedAt } }) => ({
          id,
          subject,
          answer,
          decidedBy,
          decidedAt,
        })),
        evidence: pins
          .filter(({ evidence_id }) => shown.includes(evidence_id))
          .map(({ evidence_id, id, result_id, title, sql }) => ({
            id: evidence_id,
            pinId: id,
            resultId: result_id,
            title,
            sql,
          })),
      };
    }

    return {
      revision: hashOf([
        blocks.ids.map(blocks.digestOf),
        linked.map(({ decision, blockIds }) => [decision.id, blockIds]),
        pins.map(({ id }) => id),
      ]),
      openQuestions,
      briefs: byTask(tasks, briefOf),
      missing: byTask(tasks, (task) => [
        ...task.blocks.filter((id) => blocks.digestOf(id) === undefined),
        ...task.decisions.filter((id) => !decisions.some((decision) => decision.id === id)),
      ]),
    };
  };
}

/** Work carries over to a new version if its task, its brief and all that it builds on are as they were. */
export function fingerprintsOf(tasks: Task[], briefs: Record<string, Brief>): Map<string, string> {
  const fingerprints = new Map<string, string>();
  for (const { id, goal, context, acceptance, paths, dependsOn } of inOrder(tasks)) {
    const { passages, decisions, evidence } = briefs[id] ?? NO_BRIEF;
    const told = [
      passages.map(({ digest }) => digest),
      decisions.map((each) => each.id),
      evidence.map(({ pinId }) => pinId),
    ];
    const needed = dependsOn.toSorted().map((other) => fingerprints.get(other));
    fingerprints.set(id, hashOf([goal, context, acceptance, paths, told, needed]));
  }
  return fingerprints;
}
