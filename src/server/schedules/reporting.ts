// What a firing's report is about, whether it is sent, and what it says.
import { AetherError } from '../../common/errors.ts';
import type { Firing, FiringStep } from '../../common/operations/schedules.ts';
import type { Options } from './records.ts';
import type { QueryPart } from './targets/target.ts';

export interface Report {
  /** The steps whose rows it carries. */
  steps: FiringStep[];
  /** One line. */
  outcome: string;
}

const MAX_NAMED_STEPS = 5;

export function findQuery(queries: QueryPart[], text: string): QueryPart {
  const found = queries.find(({ id, label }) => id === text || label.toLowerCase() === text.toLowerCase());
  if (found) return found;
  throw new AetherError('invalid_input', `query: there is no cell or widget “${text}”.`, {
    remedy: queries.length > 0 ? `There are: ${queries.map(({ label }) => label).join(', ')}.` : undefined,
  });
}

export function outcomeOf({ label, rowCount, command, error }: FiringStep): string {
  const rows = `${rowCount?.toLocaleString('en')} ${rowCount === 1 ? 'row' : 'rows'}`;
  return `${label}: ${error?.message ?? (rowCount === null ? (command ?? 'done') : rows)}`;
}

/** Undefined if nobody is to be told. An alert that is broken must not be taken for one that has found nothing. */
export function reportOn(
  { status, error, steps: all }: Firing,
  { notify, query }: Pick<Options, 'notify' | 'query'>,
  reportsAll: boolean,
): Report | undefined {
  if (notify === 'never') return undefined;
  const tables = all.filter(({ id, rowCount }) => rowCount !== null && (query === null || id === query));
  const steps = reportsAll ? tables : tables.slice(-1);
  if (status === 'failed') {
    const cell = !reportsAll && all.find((step) => step.error);
    return {
      steps: reportsAll ? steps : [],
      outcome: cell ? outcomeOf(cell) : (error?.message ?? 'It failed.'),
    };
  }
  if (notify === 'failure') return undefined;
  if (steps.length === 0 && (notify === 'rows' || query !== null))
    return { steps, outcome: 'The query that it reports on is gone, or gives no table. Choose another.' };
  if (notify === 'rows' && !steps.some(({ rowCount }) => rowCount)) return undefined;
  if (all.length === 0) return { steps, outcome: 'It succeeded.' };
  const more = steps.length > MAX_NAMED_STEPS ? [`and ${steps.length - MAX_NAMED_STEPS} more`] : [];
  return {
    steps,
    outcome: [
      ...(steps.length > 0 ? steps : all.slice(-1)).slice(0, MAX_NAMED_STEPS).map(outcomeOf),
      ...more,
    ].join(', '),
  };
}
