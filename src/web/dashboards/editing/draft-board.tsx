import { useNavigate } from '@tanstack/react-router';
import { ArrowDown, ArrowUp, Copy, LayoutDashboard, NotebookText, Pencil, Trash2 } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { Widget } from '../../../common/dashboards/definition.ts';
import type { Dashboard, VariableValues } from '../../../common/operations/dashboards.ts';
import { api } from '../../api/index.ts';
import { HeaderControls, hrefOf } from '../../shell/index.ts';
import { Button, EmptyState, IconButton, MenuItem, Tooltip, toast, toastError } from '../../ui/index.ts';
import { type Layout, layoutOf, reorder } from '../grid/arrange.ts';
import styles from '../page.module.css';
import { draftSource } from '../sources.tsx';
import { useVariables } from '../variables/use-variables.ts';
import { BoardView } from '../view/board-view.tsx';
import { nameOf, type WidgetTools } from '../view/widget-card.tsx';
import { editVariable, editWidget } from './dialogs.tsx';
import { applied, contentOf, type Draft, revisionOf } from './draft.ts';
import { DraftBar } from './draft-bar.tsx';
import { KINDS } from './kinds.ts';
import { useArranging } from './use-arranging.ts';

interface DraftBoardProps {
  dashboard: Dashboard;
  draft: Draft;
  onShowPublished(): void;
}

/** The dashboard as its editors have it. */
export function DraftBoard({ dashboard, draft, onShowPublished }: DraftBoardProps): ReactElement {
  const { id } = dashboard;
  const [board, arrange] = useArranging(id, draft);
  const source = draftSource(id, draft, useCellEdits(draft));
  const { values } = useVariables(draft.variables, source);
  const empty = (
    <EmptyState
      icon={LayoutDashboard}
      title="Add the first widget"
      description="Write its SQL here, or choose “Add to dashboard” on any result in a notebook."
    >
      {KINDS.map(({ value: kind, label, icon }) => (
        <Button key={kind} icon={icon} onClick={() => editWidget({ id, kind, values })}>
          {label}
        </Button>
      ))}
    </EmptyState>
  );
  return (
    <>
      <DraftBar dashboard={dashboard} draft={draft} values={values} onShowPublished={onShowPublished} />
      <BoardView
        board={board}
        source={source}
        title={dashboard.name}
        empty={empty}
        place={(controls) => <HeaderControls>{controls}</HeaderControls>}
        editing={{
          arrange,
          toolsOf: (shown) =>
            toolsOf(
              dashboard,
              board.widgets.find((one) => one.id === shown.id) as Widget,
              values,
              <MoveItems layout={layoutOf(board.widgets)} widgetId={shown.id} onChange={arrange} />,
            ),
          editVariable: (name) => editVariable({ id, values, name }),
        }}
      />
    </>
  );
}

/** Counts the times that the fingerprint has changed without an edit, which is when a shown cell has. */
function useCellEdits({ revision, fingerprint }: Draft): number {
  const [seen, setSeen] = useState({ revision, fingerprint, count: 0 });
  if (seen.fingerprint !== fingerprint)
    setSeen({ revision, fingerprint, count: seen.count + Number(seen.revision === revision) });
  return seen.count;
}

function toolsOf(
  { id, draft, published }: Dashboard,
  widget: Widget,
  values: VariableValues,
  moveItems: ReactElement,
): WidgetTools {
  const changes = published ? (draft?.changes.filter(({ widgetId }) => widgetId === widget.id) ?? []) : [];
  const edit = (): void => editWidget({ id, widget, values });
  return {
    mark: changes.length > 0 && (
      <Tooltip label={`Not published: ${changes.map(({ what }) => what).join('; ')}`}>
        <span className={styles.mark} role="img" aria-label="Has unpublished changes" />
      </Tooltip>
    ),
    buttons: <IconButton size="sm" icon={Pencil} label={`Edit ${nameOf(widget)}`} onClick={edit} />,
    menuItems: (
      <>
        {moveItems}
        <WidgetItems id={id} widget={widget} />
      </>
    ),
  };
}

const MOVES = [
  { direction: -1, label: 'Move earlier', icon: ArrowUp },
  { direction: 1, label: 'Move later', icon: ArrowDown },
] as const;

interface MoveItemsProps {
  layout: Layout;
  widgetId: string;
  onChange(layout: Layout): void;
}

/** For where widgets are stacked, and so cannot be dragged. */
function MoveItems({ layout, widgetId, onChange }: MoveItemsProps): ReactElement[] {
  return MOVES.flatMap(({ direction, label, icon }) => {
    const next = reorder(layout, widgetId, direction);
    if (!next) return [];
    return (
      <MenuItem key={label} icon={icon} onSelect={() => onChange(next)}>
        {label}
      </MenuItem>
    );
  });
}

function WidgetItems({ id, widget }: { id: string; widget: Widget }): ReactElement {
  const navigate = useNavigate();
  const { notebookId, layout } = widget;
  const addAt = (y: number): Promise<unknown> =>
    applied(id, api.widgets.add({ id, ...contentOf(widget), layout: { ...layout, y } })).catch(toastError);
  async function remove(): Promise<void> {
    await applied(id, api.widgets.delete({ id, widgetId: widget.id, revision: revisionOf(id) }));
    toast(`Deleted “${nameOf(widget)}”`, { action: { label: 'Undo', run: () => addAt(layout.y) } });
  }
  return (
    <>
      {notebookId && (
        <MenuItem
          icon={NotebookText}
          onSelect={() => navigate({ to: hrefOf({ type: 'notebook', id: notebookId }) })}
        >
          Open the notebook
        </MenuItem>
      )}
      <MenuItem icon={Copy} onSelect={() => addAt(layout.y + layout.h)}>
        Duplicate
      </MenuItem>
      <MenuItem icon={Trash2} danger onSelect={() => remove().catch(toastError)}>
        Delete
      </MenuItem>
    </>
  );
}
