import { Code, NotebookText, Plus, WandSparkles } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';
import type { Variable, WidgetContent } from '../../../common/dashboards/definition.ts';
import { isDrawn } from '../../../common/dashboards/kinds.ts';
import type { VariableValues } from '../../../common/operations/dashboards.ts';
import { isParameterName } from '../../../common/parameters/limits.ts';
import { parameterNameOf } from '../../../common/parameters/values.ts';
import { placeholdersIn } from '../../../common/sql/binding.ts';
import { countOf } from '../../../common/words.ts';
import { guessParameter } from '../../parameters/index.ts';
import {
  ChartEditor,
  type ChartedResult,
  ChartMessage,
  CutMark,
  durationOf,
  PivotEditor,
} from '../../queries/index.ts';
import { Button, Choice, Muted, type Option, openDialog, SegmentedControl } from '../../ui/index.ts';
import { pivotOf, useChartOf, WidgetBody } from '../view/widget-body.tsx';
import { Failure, useViewOf } from '../view/widget-card.tsx';
import { CellFields } from './cell-fields.tsx';
import { useDashboard } from './draft.ts';
import styles from './editor.module.css';
import { QueryFields } from './query-fields.tsx';
import { RunButton } from './run-button.tsx';
import { type Preview, usePreview } from './use-preview.ts';
import { VariableDialog } from './variable-dialog.tsx';

const ORIGINS = [
  { value: 'sql', label: 'SQL', icon: Code },
  { value: 'cell', label: 'Notebook cell', icon: NotebookText },
] as const;

interface DataEditorProps {
  id: string;
  widget: WidgetContent;
  values: VariableValues;
  onChange(changes: Partial<WidgetContent>): void;
  /** Hears how the preview is drawn. */
  onDrawn(chart: WidgetContent['chart']): void;
}

/** Where a widget's data comes from, how it is drawn, and what that looks like. */
export function DataEditor({ id, widget, values, onChange, onDrawn }: DataEditorProps): ReactElement {
  const { variables } = useDashboard(id).draft;
  const { notebookId, cellId, sql, connectorId, tables, rowLimit } = widget;
  const [origin, setOrigin] = useState(notebookId ? 'cell' : 'sql');
  // What was chosen for the origin that does not show, in case it is wanted back.
  const [setAside, putAside] = useState<Partial<WidgetContent>>({});
  const asked = origin === 'cell' ? { notebookId, cellId } : { sql, connectorId, tables, rowLimit };
  const preview = usePreview(id, asked, values);
  const result = preview.query.data?.result;

  function switchTo(next: string): void {
    setOrigin(next);
    putAside(asked);
    onChange({
      notebookId: null,
      cellId: null,
      sql: null,
      connectorId: null,
      tables: {},
      rowLimit: null,
      ...setAside,
    });
  }

  return (
    <div className={styles.editor} data-kind={isDrawn(widget) ? 'chart' : 'table'}>
      <div className={styles.column}>
        <SegmentedControl
          label="Data from"
          className={styles.origins}
          options={ORIGINS}
          value={origin}
          onChange={switchTo}
        />
        {origin === 'cell' ? (
          <CellFields widget={widget} onChange={onChange} />
        ) : (
          <QueryFields
            query={{ sql: sql ?? '', connectorId, tables }}
            variables={variables}
            onChange={onChange}
            onRun={preview.run}
          />
        )}
        <div className={styles.running}>
          <RunButton preview={preview} />
          {result && !preview.isBehind && (
            <Muted>
              {countOf(result.rowCount, 'row')} · {durationOf(result.durationMs)}
            </Muted>
          )}
          {result?.cut && <CutMark cut={result.cut} />}
          <MissingVariables id={id} sql={sql ?? ''} variables={variables} values={values} />
        </div>
      </div>
      <PreviewPane widget={widget} preview={preview} onChange={onChange} />
      {isDrawn(widget) && (
        <div className={styles.look}>
          {result?.columns.length ? (
            <LookFields
              widget={widget}
              result={result}
              variables={variables}
              onChange={onChange}
              onDrawn={preview.isBehind ? undefined : onDrawn}
            />
          ) : (
            <ChartMessage>Its settings appear once there is a result.</ChartMessage>
          )}
        </div>
      )}
    </div>
  );
}

function MissingVariables(props: {
  id: string;
  sql: string;
  variables: Variable[];
  values: VariableValues;
}): ReactElement[] {
  const { id, sql, variables, values } = props;
  const placeholders = new Map(placeholdersIn(sql, 'postgres').map((one) => [parameterNameOf(one), one]));
  const missing = [...placeholders].filter(
    ([name]) => isParameterName(name) && !variables.some((one) => one.name === name),
  );
  return missing.map(([name, placeholder]) => (
    <Button
      key={name}
      variant="ghost"
      icon={Plus}
      onClick={() =>
        openDialog((close) => (
          <VariableDialog id={id} values={values} start={guessParameter(name, placeholder)} onClose={close} />
        ))
      }
    >
      Define {name}
    </Button>
  ));
}

function PreviewPane({
  widget,
  preview,
  onChange,
}: Pick<DataEditorProps, 'widget' | 'onChange'> & { preview: Preview }): ReactElement {
  const { data, error, isFetching, isEnabled } = preview.query;
  const result = isEnabled && !error ? data?.result : undefined;
  const [view, setView] = useViewOf(result);
  return (
    <section
      className={styles.preview}
      aria-label="Preview"
      aria-busy={isFetching}
      data-behind={(result && preview.isBehind) || undefined}
    >
      {result && widget.kind === 'pivot' && (
        <PivotEditor
          columns={result.columns}
          value={pivotOf(widget, result)}
          onChange={(pivot) => onChange({ pivot })}
        />
      )}
      {result && <WidgetBody widget={widget} result={result} view={view} onViewChange={setView} />}
      {error && <Failure error={error} />}
      {!result && !error && (
        <ChartMessage>{isFetching ? undefined : 'Run a query or choose a cell to see it here.'}</ChartMessage>
      )}
    </section>
  );
}

interface LookFieldsProps
  extends Pick<DataEditorProps, 'widget' | 'onChange'>,
    Partial<Pick<DataEditorProps, 'onDrawn'>> {
  result: ChartedResult;
  variables: Variable[];
}

function LookFields({ widget, result, variables, onChange, onDrawn }: LookFieldsProps): ReactElement {
  const { settings } = useChartOf(widget, result);
  useEffect(() => {
    onDrawn?.(settings ?? null);
    return () => onDrawn?.(null);
  });
  if (!settings) return <ChartMessage />;
  return (
    <>
      <ChartEditor
        result={result}
        settings={settings}
        isFramed
        keepsType={widget.kind === 'metric'}
        onChange={(chart) => onChange({ chart })}
      />
      <div className={styles.more}>
        {widget.kind === 'chart' && variables.length > 0 && (
          <Choice
            label="A click sets"
            options={[['', 'Nothing'], ...variables.map(({ name, label }): Option => [name, label || name])]}
            value={widget.setsVariable ?? ''}
            onChange={(value) => onChange({ setsVariable: value || null })}
          />
        )}
        {widget.chart && (
          <Button size="sm" variant="ghost" icon={WandSparkles} onClick={() => onChange({ chart: null })}>
            Go back to the suggestion
          </Button>
        )}
      </div>
    </>
  );
}
