// Answers that nest too deeply to read in a terminal, cut down to what a person looks for. `--json` has the whole.
import { summaryOf } from '../common/decisions/answers.ts';
import type { Operation, OutputOf } from '../common/operations/contract.ts';
import type { Decision, Question } from '../common/operations/decisions.ts';
import type { Evidence } from '../common/operations/evidence.ts';
import { operations } from '../common/operations/index.ts';

const { questions, decisions, evidence } = operations;

export function summarize(operation: Operation, answer: unknown): unknown {
  const summary = SUMMARIES.get(operation);
  return summary ? summary(answer as never) : answer;
}

const SUMMARIES = new Map<Operation, (answer: never) => unknown>([
  [questions.ask, ofQuestion],
  [questions.draft, ofQuestion],
  [questions.answer, ofQuestion],
  [questions.withdraw, ofQuestion],
  [questions.reopen, ofQuestion],
  [decisions.list, ({ items }: { items: Decision[] }) => ({ items: items.map(ofDecision) })],
  [decisions.link, ofDecision],
  [evidence.pin, ofEvidence],
  [evidence.refresh, ofEvidence],
  [evidence.compare, ofComparison],
]);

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

function ofComparison({ changes, ...state }: OutputOf<typeof evidence.compare>): object {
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
