import type { ReactElement } from 'react';
import type { WidgetContent } from '../../../common/dashboards/definition.ts';
import type { Cell } from '../../../common/notebooks/cell.ts';
import { labelOfCell } from '../../../common/notebooks/names.ts';
import { api, useApi } from '../../api/index.ts';
import { Choice, explain, namedOptions } from '../../ui/index.ts';
import styles from './editor.module.css';

interface CellFieldsProps {
  widget: WidgetContent;
  onChange(changes: Partial<WidgetContent>): void;
}

/** The notebook cell that a widget shows. */
export function CellFields({ widget, onChange }: CellFieldsProps): ReactElement {
  const { notebookId, cellId } = widget;
  const notebooks = useApi(api.resources.list, { view: 'recent', types: ['notebook'], limit: 500 }).data
    ?.items;
  const notebook = useApi(api.notebooks.get, { id: notebookId ?? '' }, { enabled: notebookId !== null });
  const cells = notebook.data?.cells.filter(({ kind, source }) => kind !== 'markdown' && source.trim()) ?? [];
  const shown = cells.find(({ id }) => id === cellId);
  function choose(id: string): void {
    const cell = cells.find((one) => one.id === id) as Cell;
    onChange({ cellId: id, chart: cell.chart, title: widget.title || cell.chart?.title || cell.name || '' });
  }
  return (
    <>
      <div className={styles.pair}>
        <Choice
          label="Notebook"
          error={notebook.error ? explain(notebook.error).message : undefined}
          options={namedOptions(notebooks)}
          otherwise={notebook.data?.name ?? 'Choose…'}
          value={notebookId ?? ''}
          onChange={(id) => onChange({ notebookId: id, cellId: null })}
        />
        <Choice
          label="Cell"
          options={cells.map((cell) => [cell.id, labelOfCell(cell)])}
          otherwise="Choose…"
          value={shown?.id ?? ''}
          disabled={cells.length === 0}
          onChange={choose}
        />
      </div>
      {shown && <pre className={styles.source}>{shown.source}</pre>}
    </>
  );
}
