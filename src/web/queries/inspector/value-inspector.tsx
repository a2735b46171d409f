import { ChevronDown, ChevronUp } from 'lucide-react';
import { type ReactElement, useMemo, useState } from 'react';
import type { Column } from '../../../common/results/columns.ts';
import { countOf } from '../../../common/words.ts';
import { useAction } from '../../api/index.ts';
import { Button, Dialog, IconButton, Muted, openDialog, SegmentedControl } from '../../ui/index.ts';
import { copyRange } from '../grid/actions.ts';
import type { RowSource } from '../grid/row-source.ts';
import type { Place } from '../grid/selection.ts';
import styles from './inspector.module.css';
import { jsonTree } from './json-tree.ts';
import { JsonView } from './json-view.tsx';

/** A browser takes seconds to lay out megabytes. */
const CHARACTERS_AT_ONCE = 100_000;

const FORMS = [
  { value: 'tree', label: 'Tree' },
  { value: 'text', label: 'Text' },
] as const;

/** Shows the whole of a value that the grid has room for only one line of. */
export function inspectValue(source: RowSource, place: Place): void {
  if (source.rowAt(place.row))
    openDialog((close) => <ValueInspector source={source} start={place} onClose={close} />);
}

function ValueInspector({
  source,
  start,
  onClose,
}: {
  source: RowSource;
  start: Place;
  onClose(): void;
}): ReactElement {
  const column = source.columns[start.column] as Column;
  const [{ row, values }, setShown] = useState({ row: start.row, values: source.rowAt(start.row) });
  const [form, setForm] = useState<'tree' | 'text'>('tree');
  const value = values?.[start.column] ?? null;
  const text = value === null ? null : String(value);
  const tree = useMemo(() => (text ? jsonTree(text) : undefined), [text]);
  const goTo = useAction(async (next: number) => {
    const [read] = await source.read({ start: next, end: next + 1 });
    setShown({ row: next, values: read });
  });
  const place = { ...start, row };
  const size =
    text && ['text', 'json'].includes(column.kind) ? ` · ${countOf(lengthOf(text), 'character')}` : '';

  const footer = (
    <div className={styles.controls}>
      <IconButton
        icon={ChevronUp}
        label="Row above"
        disabled={row === 0}
        onClick={() => goTo.mutate(row - 1)}
      />
      <IconButton
        icon={ChevronDown}
        label="Row below"
        disabled={row + 1 === source.rowCount}
        onClick={() => goTo.mutate(row + 1)}
      />
      {tree && (
        <SegmentedControl<typeof form> label="Show JSON as" options={FORMS} value={form} onChange={setForm} />
      )}
      <Button data-autofocus onClick={() => copyRange(source, { anchor: place, head: place })}>
        Copy
      </Button>
    </div>
  );
  return (
    <Dialog
      size="lg"
      title={column.name}
      description={`${column.type} · row ${(row + 1).toLocaleString('en')}${size}`}
      onClose={onClose}
      footer={footer}
    >
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
      <section key={row} tabIndex={0} aria-label="Value" className={styles.value}>
        {tree && form === 'tree' ? <JsonView node={tree} /> : <LongText text={text} />}
      </section>
    </Dialog>
  );
}

/** As a database counts it: an emoji is one. */
function lengthOf(text: string): number {
  return text.length - (text.match(/[\u{10000}-\u{10ffff}]/gu)?.length ?? 0);
}

function LongText({ text }: { text: string | null }): ReactElement {
  const [shown, setShown] = useState(CHARACTERS_AT_ONCE);
  if (!text)
    return (
      <Muted>
        <em>{text === null ? 'NULL' : 'The empty string'}</em>
      </Muted>
    );
  return (
    <>
      <div>{text.slice(0, shown)}</div>
      {text.length > shown && (
        <Button size="sm" onClick={() => setShown(shown * 4)}>
          Show more
        </Button>
      )}
    </>
  );
}
