// Charts name their columns, and a result may repeat a name.
import type { Column } from '../../../common/results/columns.ts';
import type { Aggregation, ColumnRef } from '../../../common/results/views.ts';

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

/** Refers to columns by their places, since the server does not know those names. */
export function byPlace(aggregation: Partial<Aggregation>, columns: Column[]): Partial<Aggregation> {
  const { x, by, series, measures, filters } = aggregation;
  const place = (ref: ColumnRef): number =>
    typeof ref === 'number' ? ref : columns.findIndex(({ name }) => name === ref);
  const placeIfAny = (ref?: ColumnRef): number | undefined => (ref === undefined ? undefined : place(ref));
  return {
    ...aggregation,
    x: placeIfAny(x),
    by: by?.map(place),
    series: placeIfAny(series),
    measures: measures?.map(({ fn, column }) => ({ fn, column: placeIfAny(column) })),
    filters: filters?.map((filter) => ({ ...filter, column: place(filter.column) })),
  };
}
