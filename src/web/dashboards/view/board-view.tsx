import { Maximize, Minimize, RefreshCw, Timer } from 'lucide-react';
import { type ComponentProps, type ReactElement, type ReactNode, useState } from 'react';
import { queryClient } from '../../api/index.ts';
import { createStore, IconButton, Menu, MenuItem, MenuLabel, toast } from '../../ui/index.ts';
import { type Layout, layoutOf } from '../grid/arrange.ts';
import { Grid } from '../grid/grid.tsx';
import { useVariables, type Variables } from '../variables/use-variables.ts';
import { fitted, isSame, only, valueAt } from '../variables/values.ts';
import { VariableBar } from '../variables/variable-bar.tsx';
import styles from './board.module.css';
import { intervalsWith, labelOfInterval } from './intervals.ts';
import { useFullScreen, usePrintedWidth } from './showing.ts';
import type { BoardSource, ShownBoard, ShownWidget } from './source.ts';
import { DataCard, nameOf, TextCard, type WidgetTools } from './widget-card.tsx';

/** What makes the view an editor. */
export interface BoardEditing {
  toolsOf(widget: ShownWidget): WidgetTools;
  arrange(layout: Layout): void;
  editVariable(name: string): void;
}

interface BoardViewProps {
  board: ShownBoard;
  source: BoardSource;
  /** The heading in full screen. */
  title?: string;
  /** Puts the controls for refreshing and for full screen somewhere. They are left out without it. */
  place?(controls: ReactNode, variables: Variables): ReactNode;
  editing?: BoardEditing | undefined;
  /** Stands in for the grid while there are no widgets. */
  empty?: ReactNode;
}

export function BoardView({ board, source, title, place, empty, ...rest }: BoardViewProps): ReactElement {
  const variables = useVariables(board.variables, source);
  const [refreshes] = useState(() => createStore(0));
  const [ownSeconds, setOwnSeconds] = useState<number>();
  const [isFull, setFull] = useFullScreen();
  const sheet = usePrintedWidth();
  const editing = isFull ? undefined : rest.editing;
  const refreshSeconds = ownSeconds ?? board.settings.refresh_seconds;
  const widgetOf = (id: string): ShownWidget =>
    board.widgets.find((widget) => widget.id === id) as ShownWidget;

  function render(id: string): ReactElement {
    const widget = widgetOf(id);
    const tools = editing?.toolsOf(widget);
    if (widget.kind === 'text') return <TextCard widget={widget} tools={tools} />;
    return (
      <DataCard
        {...{ widget, tools, source, refreshes, refreshSeconds }}
        values={only(variables.values, widget.uses)}
        isWaiting={widget.uses.some((name) => variables.unsettled.includes(name))}
        picking={pickingOf(widget, variables)}
      />
    );
  }

  function refreshAll(): void {
    refreshes.set(refreshes.get() + 1);
    void queryClient.invalidateQueries({ queryKey: ['board', 'options'] });
  }

  const controls = (
    <div className={styles.controls}>
      <IconButton icon={RefreshCw} label="Refresh all" onClick={refreshAll} />
      <IntervalMenu
        seconds={refreshSeconds}
        usual={board.settings.refresh_seconds}
        onChange={setOwnSeconds}
      />
      <IconButton
        icon={isFull ? Minimize : Maximize}
        label={isFull ? 'Leave full screen' : 'Full screen'}
        className={isFull ? undefined : styles.wideOnly}
        onClick={() => setFull(!isFull)}
      />
    </div>
  );
  return (
    <div className={styles.board} data-scroller data-full={isFull || undefined}>
      {place?.(isFull ? null : controls, variables)}
      <div ref={sheet} className={styles.sheet}>
        {isFull && (
          <div className={styles.heading}>
            <h2>{title}</h2>
            {controls}
          </div>
        )}
        <VariableBar variables={variables} onEdit={editing?.editVariable} />
        {board.widgets.length === 0 && empty}
        <Grid
          layout={layoutOf(board.widgets)}
          render={render}
          nameOf={(id) => nameOf(widgetOf(id))}
          onChange={editing?.arrange}
        />
      </div>
    </div>
  );
}

/** A second click on the same mark puts the variable back. */
function pickingOf(
  widget: ShownWidget,
  { controls, set }: Variables,
): ComponentProps<typeof DataCard>['picking'] {
  const control = controls.find(({ variable }) => variable.name === widget.setsVariable);
  if (!control || widget.kind !== 'chart') return undefined;
  const { variable, options = [] } = control;
  const label = variable.label || variable.name;
  return {
    label,
    pick(mark, settings) {
      const value = valueAt(mark, variable, settings.series);
      if (value === undefined) return;
      if (fitted(variable, value, options) === undefined)
        toast(`${label} cannot be “${value}”`, { tone: 'danger' });
      else set({ [variable.name]: isSame(value, control.value) ? undefined : value });
    },
  };
}

interface IntervalMenuProps {
  seconds: number;
  /** The dashboard's own. */
  usual: number;
  onChange(seconds: number): void;
}

function IntervalMenu({ seconds, usual, onChange }: IntervalMenuProps): ReactElement {
  const label = `Auto-refresh: ${labelOfInterval(seconds).toLowerCase()}`;
  return (
    <Menu
      trigger={
        <IconButton
          icon={Timer}
          label={label}
          className={styles.wideOnly}
          data-on={seconds > 0 || undefined}
        />
      }
    >
      <MenuLabel>Auto-refresh, for this visit</MenuLabel>
      {intervalsWith(usual).map((one) => (
        <MenuItem key={one} checked={one === seconds} onSelect={() => onChange(one)}>
          {labelOfInterval(one)}
        </MenuItem>
      ))}
    </Menu>
  );
}
