import { CircleAlert, Ellipsis, ImageDown, MousePointerClick, RefreshCw } from 'lucide-react';
import { type ReactElement, type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import type { ChartSettings } from '../../../common/charts/settings.ts';
import { isDrawn } from '../../../common/dashboards/kinds.ts';
import type { View } from '../../../common/results/views.ts';
import { countOf } from '../../../common/words.ts';
import { type ChartedResult, CutMark, loadDrawer, type Mark, usePictureSaver } from '../../queries/index.ts';
import {
  Button,
  explain,
  Menu,
  MenuItem,
  MenuSeparator,
  RelativeTime,
  Spinner,
  type Store,
  Tooltip,
  withCode,
} from '../../ui/index.ts';
import type { ShownWidget } from './source.ts';
import { useWidgetData, type WidgetRequest } from './use-widget-data.ts';
import styles from './widget.module.css';
import { pivotOf, useChartOf, WidgetBody, WidgetText } from './widget-body.tsx';

export function nameOf({ title, kind }: Pick<ShownWidget, 'title' | 'kind'>): string {
  return title || `Untitled ${kind}`;
}

/** What an editor gets beside a reader's controls. */
export interface WidgetTools {
  buttons: ReactNode;
  menuItems: ReactNode;
  /** Goes beside the title. */
  mark: ReactNode;
}

interface CardProps {
  widget: ShownWidget;
  tools: WidgetTools | undefined;
}

function WidgetMenu({ widget, children }: { widget: ShownWidget; children: ReactNode }): ReactElement {
  return (
    <Menu
      trigger={
        <Button
          size="sm"
          variant="ghost"
          icon={Ellipsis}
          className={styles.more}
          aria-label={`Actions for ${nameOf(widget)}`}
        />
      }
    >
      {children}
    </Menu>
  );
}

export function TextCard({ widget, tools }: CardProps): ReactElement {
  return (
    <section
      className={styles.card}
      aria-label={nameOf(widget)}
      data-kind="text"
      data-editable={tools && true}
      data-flows
    >
      <header data-drags={tools && true} data-bare={!widget.title || undefined}>
        {widget.title && <h2>{widget.title}</h2>}
        {tools?.mark}
        {tools && (
          <div className={styles.tools}>
            {tools.buttons}
            <WidgetMenu widget={widget}>{tools.menuItems}</WidgetMenu>
          </div>
        )}
      </header>
      <WidgetText text={widget.text} />
    </section>
  );
}

interface DataCardProps extends CardProps, WidgetRequest {
  /** Changes when every widget is to run anew. */
  refreshes: Store<number>;
  /** The variable that a click sets. */
  picking: { label: string; pick(mark: Mark, settings: ChartSettings): void } | undefined;
}

export function DataCard({ tools, refreshes, picking, ...request }: DataCardProps): ReactElement {
  const { widget, source } = request;
  const [{ data, error, isFetching, isPlaceholderData }, refresh] = useWidgetData(request);
  const onRefreshAll = useEffectEvent(refresh);
  useEffect(() => refreshes.subscribe(() => onRefreshAll()), [refreshes]);
  const chartType = widget.kind === 'chart' ? (widget.chart?.type ?? 'bar') : 'number';
  // Beside the data, not after it. A failure shows when the chart asks again.
  useEffect(() => void Promise.allSettled([loadDrawer(chartType)]), [chartType]);
  const result = data?.result;
  const [view, setView] = useViewOf(result);
  const isBusy = isFetching || request.isWaiting;
  const name = nameOf(widget);
  return (
    <section
      className={styles.card}
      aria-label={name}
      aria-busy={isBusy}
      data-kind={widget.kind}
      data-flows={(!result && Boolean(error)) || undefined}
    >
      <header data-drags={tools && true}>
        <h2 title={name}>{name}</h2>
        {picking && (
          <Tooltip label={`Click the chart to set ${picking.label}`}>
            <MousePointerClick size={14} className={styles.hint} />
          </Tooltip>
        )}
        {tools?.mark}
        <div className={styles.tools}>
          {tools?.buttons}
          <WidgetMenu widget={widget}>
            <MenuItem icon={RefreshCw} onSelect={refresh}>
              Refresh
            </MenuItem>
            {result && isDrawn(widget) && <PictureItem widget={widget} result={result} />}
            {result && source.ExportItems && (
              <>
                <MenuSeparator />
                <source.ExportItems
                  result={result}
                  view={widget.kind === 'table' ? view : {}}
                  pivot={widget.kind === 'pivot' ? pivotOf(widget, result) : undefined}
                  fileName={name}
                />
              </>
            )}
            <MenuSeparator />
            {tools?.menuItems}
          </WidgetMenu>
        </div>
      </header>
      <div
        className={styles.body}
        data-outdated={isPlaceholderData || undefined}
        data-picks={picking && true}
      >
        {result && (
          <WidgetBody
            widget={widget}
            result={result}
            view={view}
            onViewChange={setView}
            onPick={picking?.pick}
          />
        )}
        {!result && error && <Failure error={error} />}
      </div>
      <footer>
        {result && error && (
          <span role="alert" className={styles.lapse} title={error.message}>
            Could not refresh: {error.message}
          </span>
        )}
        {result?.cut && !isDrawn(widget) && <CutMark cut={result.cut} />}
        {isBusy && <Spinner isPatient />}
        {result && widget.kind === 'table' && <span>{countOf(result.rowCount, 'row')} ·</span>}
        {error && !isBusy && (
          <button type="button" onClick={refresh}>
            Try again
          </button>
        )}
        {result && <RelativeTime at={result.createdAt} />}
      </footer>
    </section>
  );
}

/** A table's sorting and filters outlast a refresh, but not a change of its columns. */
export function useViewOf(result: ChartedResult | undefined): [View, (view: View) => void] {
  const columns = JSON.stringify(result?.columns);
  const [kept, keep] = useState<{ columns: string; view: View }>();
  return [kept && kept.columns === columns ? kept.view : {}, (view) => keep({ columns, view })];
}

export function Failure({ error }: { error: unknown }): ReactElement {
  const { message, remedy } = explain(error);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it.
    <div role="alert" tabIndex={0} className={styles.failure}>
      <CircleAlert />
      <div>
        <p>{message}</p>
        {remedy && <p>{withCode(remedy)}</p>}
      </div>
    </div>
  );
}

function PictureItem({ widget, result }: { widget: ShownWidget; result: ChartedResult }): ReactNode {
  const { settings } = useChartOf(widget, result);
  return settings && <SaveItem result={result} settings={{ ...settings, title: nameOf(widget) }} />;
}

function SaveItem({ result, settings }: { result: ChartedResult; settings: ChartSettings }): ReactElement {
  const save = usePictureSaver(result, settings);
  return (
    <MenuItem icon={ImageDown} disabled={!save} onSelect={() => save?.()}>
      Save as picture
    </MenuItem>
  );
}
