import { type ReactElement, useRef, useState } from 'react';
import type { Widget, WidgetContent } from '../../../common/dashboards/definition.ts';
import { isDrawn } from '../../../common/dashboards/kinds.ts';
import { hasCode } from '../../../common/errors.ts';
import type { VariableValues } from '../../../common/operations/dashboards.ts';
import { api, useAction } from '../../api/index.ts';
import { Button, Dialog, ErrorCallout, Field, Input, SegmentedControl, Textarea } from '../../ui/index.ts';
import { WidgetText } from '../view/widget-body.tsx';
import { Conflict } from './conflict.tsx';
import { DataEditor } from './data-editor.tsx';
import { applied, BLANK_WIDGET, changesTo, contentOf, useDashboard } from './draft.ts';
import styles from './editor.module.css';
import { KINDS } from './kinds.ts';
import { useCarefulClose } from './leaving.ts';
import { useIsAmbiguous } from './named-tables.ts';

interface WidgetDialogProps {
  id: string;
  /** Undefined for a new one, of the given `kind`. */
  widget?: Widget;
  kind?: Widget['kind'];
  values: VariableValues;
  onClose(): void;
}

export function WidgetDialog({
  id,
  widget,
  kind = 'chart',
  values,
  onClose,
}: WidgetDialogProps): ReactElement {
  const { draft } = useDashboard(id);
  // A new widget most likely reads what the last one did.
  const connectorId =
    kind === 'text' ? null : (draft.widgets.findLast((one) => one.sql)?.connectorId ?? null);
  const [original] = useState(widget ? contentOf(widget) : { ...BLANK_WIDGET, kind, connectorId });
  const [content, setContent] = useState(original);
  const change = (changes: Partial<WidgetContent>): void =>
    setContent((before) => ({ ...before, ...changes }));
  const mine = changesTo(original, content);
  const leave = useCarefulClose(Object.keys(mine).length > 0, onClose);

  // A suggested chart is saved as it was seen, or it would change its type as viewers change its data.
  const drawn = useRef<WidgetContent['chart']>(null);
  const look = (): Partial<WidgetContent> =>
    content.kind === 'chart' && !content.chart && drawn.current ? { chart: drawn.current } : {};
  const save = useAction(
    (asNew: boolean) =>
      applied(
        id,
        widget && !asNew
          ? api.widgets.update({ id, widgetId: widget.id, revision: draft.revision, ...mine, ...look() })
          : api.widgets.add({ id, ...content, ...look() }),
      ),
    { inlineError: true, onSuccess: onClose },
  );
  const current = draft.widgets.find((one) => one.id === widget?.id);
  const theirs = current && changesTo(original, contentOf(current));
  const isContested = widget && !save.isPending && (!theirs || Object.keys(theirs).length > 0);
  const isAmbiguous = useIsAmbiguous(content.sql ? { ...content, sql: content.sql } : null);
  const isWhole = content.kind === 'text' || Boolean(content.cellId || (content.sql?.trim() && !isAmbiguous));
  const button = (label: string, asNew: boolean, variant?: 'primary'): ReactElement => (
    <Button variant={variant} disabled={!isWhole} loading={save.isPending} onClick={() => save.mutate(asNew)}>
      {label}
    </Button>
  );
  const footer = (
    <>
      <Button onClick={leave}>Cancel</Button>
      {isContested && theirs && button('Save over theirs', false)}
      {isContested
        ? button(theirs ? 'Keep both' : 'Save as a new widget', true, 'primary')
        : button(widget ? 'Save' : 'Add', false, 'primary')}
    </>
  );
  return (
    <Dialog size="xl" title={`${widget ? 'Edit' : 'Add a'} widget`} footer={footer} onClose={leave}>
      {isContested && (
        <Conflict
          noun="widget"
          theirs={theirs}
          by={draft.changes.find((one) => one.widgetId === widget.id)?.by}
        />
      )}
      {save.error && !(isContested && hasCode(save.error, 'conflict', 'not_found')) && (
        <ErrorCallout error={save.error} />
      )}
      <div className={styles.top}>
        <Field label="Title">
          <Input
            data-autofocus
            value={content.title}
            maxLength={200}
            onChange={({ target }) => change({ title: target.value })}
          />
        </Field>
        {content.kind !== 'text' && (
          <SegmentedControl
            label="Show as"
            options={KINDS.filter(({ value }) => value !== 'text')}
            value={content.kind}
            onChange={(next) => change(shownAs(next, original))}
          />
        )}
      </div>
      {content.kind === 'text' ? (
        <TextEditor text={content.text} onChange={(text) => change({ text })} />
      ) : (
        <DataEditor
          id={id}
          widget={content}
          values={values}
          onChange={change}
          onDrawn={(chart) => {
            drawn.current = chart;
          }}
        />
      )}
    </Dialog>
  );
}

/** A chart's settings do not suit a metric. Going back to the kind that was saved brings its own back. */
function shownAs(kind: Widget['kind'], original: WidgetContent): Partial<WidgetContent> {
  if (!isDrawn({ kind })) return { kind };
  return { kind, chart: (kind === 'metric') === (original.chart?.type === 'number') ? original.chart : null };
}

function TextEditor({ text, onChange }: { text: string; onChange(text: string): void }): ReactElement {
  return (
    <div className={styles.textEditor}>
      <Field label="Markdown">
        <Textarea mono rows={12} value={text} onChange={({ target }) => onChange(target.value)} />
      </Field>
      <section className={styles.textPreview} aria-label="Preview">
        <WidgetText text={text || '*A preview appears here.*'} />
      </section>
    </div>
  );
}
