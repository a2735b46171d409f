import type { ReactElement } from 'react';
import type { Column } from '../../../common/results/columns.ts';
import { hasConditions } from '../../../common/results/conditions.ts';
import type { Filter, View } from '../../../common/results/views.ts';
import { api, useApi } from '../../api/index.ts';
import { ErrorCallout, Muted, Popover, SkeletonRows } from '../../ui/index.ts';
import { loadFirstRows, type ResultRef } from '../grid/use-result-rows.ts';
import { KindIcon } from '../kind-icon.tsx';
import { CutMark } from '../result-controls.tsx';
import { Figures, Histogram, TopValues } from './column-summary.tsx';
import styles from './columns.module.css';
import { FilterForm } from './filter-form.tsx';
import { withFilters, withoutFilter } from './filters.ts';

interface ColumnPanelProps {
  result: ResultRef;
  index: number;
  /** Where its heading starts, from the left of the positioned element around the panel. */
  left: number;
  view: View;
  onViewChange(view: View): void;
  onClose(): void;
}

function focusValue(event: Event): void {
  event.preventDefault();
  const panel = event.target as HTMLElement;
  // On a phone, the keyboard would cover the summary.
  const input = matchMedia('(hover: none)').matches
    ? null
    : panel.querySelector<HTMLElement>('[data-autofocus]');
  (input ?? panel).focus({ preventScroll: true });
}

/** What a column holds, over all the rows that pass the view, and the ways to filter by it. */
export function ColumnPanel({
  result,
  index,
  left,
  view,
  onViewChange,
  onClose,
}: ColumnPanelProps): ReactElement {
  const column = result.columns[index] as Column;
  // Values that are not ticked must stay listed, so the summary leaves the ticks out.
  const ticks = view.filters?.find((filter) => filter.column === index && filter.op === 'in');
  const selection = { filters: withoutFilter(view.filters, ticks), search: view.search };
  const { data: summary, error } = useApi(
    api.results.summarize,
    { id: result.id, column: index, ...selection },
    { staleTime: Number.POSITIVE_INFINITY },
  );
  const adding = (...conditions: Omit<Filter, 'column'>[]): View => ({
    ...view,
    filters: withFilters(
      view.filters,
      conditions.map((condition) => ({ column: index, ...condition })),
    ),
  });

  function apply(next: View): void {
    onViewChange(next);
    onClose();
  }

  async function add(condition: Omit<Filter, 'column'>): Promise<void> {
    await loadFirstRows(result, adding(condition));
    apply(adding(condition));
  }

  return (
    <Popover
      open
      label={`Column ${column.name}`}
      className={styles.panel}
      trigger={<span aria-hidden className={styles.anchor} style={{ left }} />}
      onOpenChange={onClose}
      onOpenAutoFocus={focusValue}
      onCloseAutoFocus={(event) => event.preventDefault()}
    >
      <h3>
        <KindIcon kind={column.kind} /> <span>{column.name}</span> <Muted>{column.type}</Muted>
      </h3>
      <FilterForm column={column} onAdd={add} />
      {error ? <ErrorCallout error={error} /> : !summary && <SkeletonRows />}
      {summary?.cut && <CutMark cut={summary.cut} />}
      {summary && hasConditions(view) && (
        <Muted>
          {ticks
            ? 'Of the rows that pass the other filters, ticked or not'
            : 'Of the rows that pass the filters'}
        </Muted>
      )}
      {summary && <Figures summary={summary} />}
      {summary && summary.histogram.length > 0 && (
        <Histogram
          bins={summary.histogram}
          onChoose={({ from, to }) => apply(adding({ op: 'gte', value: from }, { op: 'lt', value: to }))}
        />
      )}
      {summary?.histogram.length === 0 && (
        <TopValues
          summary={summary}
          chosen={ticks?.values ?? []}
          onChange={(values) =>
            onViewChange(values.length > 0 ? adding({ op: 'in', values }) : { ...view, ...selection })
          }
        />
      )}
    </Popover>
  );
}
