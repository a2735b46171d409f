import type { ReactElement } from 'react';
import type { WidgetContent } from '../../../common/dashboards/definition.ts';
import type { Cell } from '../../../common/notebooks/cell.ts';
import { api, useApi } from '../../api/index.ts';
import { explain, Field, Select } from '../../ui/index.ts';
import styles from './editor.module.css';

interface CellFieldsProps {
  widget: WidgetContent;
  onChange(changes: Partial<WidgetContent>): void;
}

function labelOf({ name, source }: Cell): string {
  return name ?? source.trim().replace(/\s+/g, ' ').slice(0, 80);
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
        <Field label="Notebook" error={notebook.error ? explain(notebook.error).message : undefined}>
          <Select
            value={notebookId ?? ''}
            onChange={({ target }) => onChange({ notebookId: target.value, cellId: null })}
          >
            {!notebooks?.some(({ id }) => id === notebookId) && (
              <option value={notebookId ?? ''}>{notebook.data?.name ?? 'Choose…'}</option>
            )}
            {notebooks?.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </Select>
        </Field>
        <Field label="Cell">
          <Select
            value={shown?.id ?? ''}
            disabled={cells.length === 0}
            onChange={({ target }) => choose(target.value)}
          >
            {!shown && <option value="">Choose…</option>}
            {cells.map((cell) => (
              <option key={cell.id} value={cell.id}>
                {labelOf(cell)}
              </option>
            ))}
          </Select>
        </Field>
      </div>
      {shown && <pre className={styles.source}>{shown.source}</pre>}
    </>
  );
}
