import { type ColumnKind, isNumeric } from '../../../common/results/columns.ts';
import type { Filter } from '../../../common/results/views.ts';

export type Operator = Filter['op'];

const WORDS: Record<Operator, string> = {
  eq: 'is',
  ne: 'is not',
  lt: 'is less than',
  lte: 'is at most',
  gt: 'is more than',
  gte: 'is at least',
  in: 'is one of',
  contains: 'contains',
  not_contains: 'does not contain',
  starts_with: 'starts with',
  null: 'is null',
  not_null: 'is not null',
};

const TIME_WORDS: Partial<Record<Operator, string>> = {
  lt: 'is before',
  lte: 'is until',
  gt: 'is after',
  gte: 'is from',
};

const REPEATABLE: Operator[] = ['ne', 'contains', 'not_contains'];
const TIME_KINDS: ColumnKind[] = ['date', 'time', 'timestamp', 'timestamptz'];

export function wordsFor(op: Operator, kind: ColumnKind): string {
  return (TIME_KINDS.includes(kind) && TIME_WORDS[op]) || WORDS[op];
}

/** The likeliest first. A timestamp has no "until" or "after": with only a day, either would mean its midnight. */
export function operatorsFor(kind: ColumnKind): Operator[] {
  const nulls = ['null', 'not_null'] as const;
  if (kind === 'boolean') return ['eq', ...nulls];
  if (kind === 'timestamp' || kind === 'timestamptz') return ['gte', 'lt', 'eq', ...nulls];
  if (isNumeric(kind) || kind === 'interval' || TIME_KINDS.includes(kind))
    return ['gte', 'gt', 'lte', 'lt', 'eq', 'ne', ...nulls];
  return ['contains', 'not_contains', 'starts_with', 'eq', 'ne', ...nulls];
}

/** What a filter asks of its column: `is at least 10`. */
export function conditionText({ op, value, values }: Filter, kind: ColumnKind): string {
  const operands = values ?? (value === undefined ? [] : [value]);
  const shown = operands.map((text) => (text === null ? 'null' : kind === 'text' ? `“${text}”` : text));
  return `${wordsFor(op === 'in' && shown.length === 1 ? 'eq' : op, kind)} ${shown.join(', ')}`.trim();
}

/** A column has one lower bound, one upper bound and one set of values, so a new one takes the old one's place. */
export function withFilters(filters: Filter[] | undefined, added: Filter[]): Filter[] {
  const roleOf = ({ column, op, value }: Filter): string =>
    JSON.stringify([column, op.replace(/te$/, 't'), REPEATABLE.includes(op) && value]);
  const roles = added.map(roleOf);
  return [...(filters ?? []).filter((filter) => !roles.includes(roleOf(filter))), ...added];
}

/** None is undefined, so that the view is the same as one that never had any. */
export function withoutFilter(
  filters: Filter[] | undefined,
  removed: Filter | undefined,
): Filter[] | undefined {
  const left = filters?.filter((filter) => filter !== removed);
  return left?.length ? left : undefined;
}
