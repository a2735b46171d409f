// Hourly usage, summed for a table and for a chart. Pure.
import type { OutputOf } from '../../../common/operations/contract.ts';
import type { Operations } from '../../../common/operations/index.ts';

export type UsageRow = OutputOf<Operations['models']['usage']>['items'][number];
export type Grouping = 'model' | 'assistant' | 'member';
export type Measure = 'cost' | 'tokens';

const AMOUNTS = ['requests', 'inputTokens', 'cachedTokens', 'outputTokens', 'cost'] as const;
const HOUR = 3_600_000;

export interface Group extends Pick<UsageRow, (typeof AMOUNTS)[number]> {
  id: string;
  name: string;
  /** What it measures in each slot of time. */
  slots: number[];
}

/** When each bar begins: whole hours, or for more than a day the reader's own days. */
export function slotsOf(days: number, now: number): number[] {
  if (days === 1)
    return Array.from({ length: days * 24 }, (_, index) => now - (now % HOUR) - index * HOUR).reverse();
  const today = new Date(now);
  const dayAt = (back: number): number =>
    new Date(today.getFullYear(), today.getMonth(), today.getDate() - back).getTime();
  return Array.from({ length: days }, (_, index) => dayAt(index)).reverse();
}

export function measureOf(amounts: Pick<UsageRow, (typeof AMOUNTS)[number]>, measure: Measure): number {
  return measure === 'cost' ? amounts.cost : amounts.inputTokens + amounts.outputTokens;
}

/** The largest comes first. */
export function groupsOf(rows: UsageRow[], by: Grouping, measure: Measure, starts: number[]): Group[] {
  const groups = new Map<string, Group>();
  for (const row of rows) {
    const { id, name } = by === 'member' ? row.member : { id: row[by], name: row[by] };
    const group = groups.get(id) ?? {
      id,
      name,
      slots: starts.map(() => 0),
      requests: 0,
      inputTokens: 0,
      cachedTokens: 0,
      outputTokens: 0,
      cost: 0,
    };
    groups.set(id, group);
    for (const amount of AMOUNTS) group[amount] += row[amount];
    const hour = Date.parse(row.hour);
    const slot = Math.max(
      0,
      starts.findLastIndex((start) => start <= hour),
    );
    group.slots[slot] = (group.slots[slot] ?? 0) + measureOf(row, measure);
  }
  return [...groups.values()].sort((one, other) => measureOf(other, measure) - measureOf(one, measure));
}
