// What an agent says of itself. Saying the same again, as after a restart, changes nothing.
import { formatDollars } from '../../common/runs/amounts.ts';
import type { AttentionCause } from '../../common/runs/states.ts';
import { notify } from '../inbox/index.ts';
import type { Tx } from '../platform/index.ts';
import type { Problem } from './lifecycle.ts';
import type { Parts } from './parts.ts';
import { amend, lockRun, type RunRecord, readRun, record } from './records.ts';
import {
  budgetStateOf,
  dollarsOf,
  microsOf,
  readSettings,
  type Settings,
  writeSettings,
} from './settings/settings.ts';

const MAX_SUMMARY_LENGTH = 4000;
const MAX_REPORTED_DOLLARS = 1e6;

export async function raiseAttention(
  parts: Parts,
  tx: Tx,
  id: string,
  { cause, ...problem }: Problem & { cause: AttentionCause },
): Promise<void> {
  await record(parts, tx, id, { event: { type: 'attention-raised', cause, problem } });
}

export async function clearAttention(parts: Parts, tx: Tx, id: string): Promise<void> {
  await record(parts, tx, id, { event: { type: 'attention-cleared' } });
}

export async function reportSummary(parts: Parts, tx: Tx, id: string, text: string): Promise<void> {
  const summary = text.replaceAll('\0', '').trim().slice(0, MAX_SUMMARY_LENGTH) || null;
  await amend(parts, tx, id, { summary });
}

/** `dollars` is all that the agent has spent since it was last started. A cost never goes down. */
export async function reportCost(parts: Parts, tx: Tx, id: string, dollars: number): Promise<void> {
  await lockRun(parts, tx, id);
  const run = await readRun(tx, id);
  if (!run || !(dollars >= 0)) return;
  const cost = (run.earlier_cost_micros ?? 0) + microsOf(Math.min(dollars, MAX_REPORTED_DOLLARS));
  if (run.cost_micros !== null && cost <= run.cost_micros) return;

  const before = await readSettings(tx, run.workspace_id);
  const after = { ...before, spent_micros: before.spent_micros + cost - (run.cost_micros ?? 0) };
  await writeSettings(tx, after);
  await amend(parts, tx, id, { cost_micros: cost });
  if (budgetStateOf(after) !== budgetStateOf(before)) await tellOfBudget(parts, tx, run, after);
}

export function describeSpending({ spent_micros: spent, budget_micros: budget }: Settings): string {
  return `Runs have cost ${formatDollars(dollarsOf(spent))} of ${formatDollars(dollarsOf(budget ?? 0))}.`;
}

/** Tells those who can raise the budget, and the owner of the run that took it there. */
async function tellOfBudget(parts: Parts, tx: Tx, run: RunRecord, settings: Settings): Promise<void> {
  const kind = budgetStateOf(settings) === 'spent' ? 'budget_spent' : 'budget_warning';
  const managers = await parts.resources.membersWhoMay(tx, 'manage', {
    id: run.workspace_id,
    type: 'workspace',
  });
  for (const userId of new Set([...managers, run.owner_id])) {
    const notice = { userId, kind, resourceId: run.workspace_id, note: describeSpending(settings) } as const;
    await notify(tx, notice, parts.platform.now());
  }
}
