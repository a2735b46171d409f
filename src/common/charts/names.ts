// Charts name their columns, and a result may repeat a name.
import type { Column } from '../results/columns.ts';
import type { Aggregation, ColumnRef } from '../results/views.ts';

/** The second column called `name` becomes `name (2)`. */
export function distinctlyNamed(columns: Column[]): Column[] {
  const taken = new Set(columns.map(({ name }) => name));
  return columns.map((column, index) => {
    if (columns.findIndex(({ name }) => name === column.name) === index) return column;
    let count = 2;
    while (taken.has(`${column.name} (${count})`)) count++;
    const name = `${column.name} (${count})`;
    taken.add(name);
    return { ...column, name };
  });
}

type Asked = Partial<Aggregation>;

/** Refers to columns by their places, since a result's file does not know those names. */
export function byPlace<Some extends Asked>(aggregation: Some, columns: Column[]): Some {
  return withColumns(aggregation, (ref) =>
    typeof ref === 'number' ? ref : columns.findIndex(({ name }) => name === ref),
  );
}

/** The same aggregation, with each of its references to a column replaced. */
export function withColumns<Some extends Asked>(
  aggregation: Some,
  replace: (ref: ColumnRef) => ColumnRef,
): Some {
  const { x, by, series, measures, filters } = aggregation;
  const replaceIfAny = (ref?: ColumnRef): ColumnRef | undefined =>
    ref === undefined ? undefined : replace(ref);
  return {
    ...aggregation,
    x: replaceIfAny(x),
    by: by?.map(replace),
    series: replaceIfAny(series),
    measures: measures?.map(({ fn, column }) => ({ fn, column: replaceIfAny(column) })),
    filters: filters?.map((filter) => ({ ...filter, column: replace(filter.column) })),
  };
}
