import { NotebookText } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { Cell } from '../../common/notebooks/cell.ts';
import { labelOfCell } from '../../common/notebooks/names.ts';
import type { Resource } from '../../common/operations/resources.ts';
import { api, useAction, useApi, usePagedApi } from '../api/index.ts';
import type { OpenDocument } from '../documents/additions.ts';
import { placeAtCaret } from '../documents/card-place.ts';
import {
  Button,
  Callout,
  Choice,
  Dialog,
  EmptyState,
  Field,
  FormDialog,
  Input,
  List,
  ListRow,
  Loaded,
  LoadMore,
  openDialog,
  SearchInput,
  SegmentedControl,
  SkeletonRows,
  useDebounced,
} from '../ui/index.ts';
import styles from './evidence.module.css';
import { PinnedResult } from './pinned-result.tsx';

const VIEWS = [
  { value: 'table', label: 'Table' },
  { value: 'pivot', label: 'Pivot' },
  { value: 'chart', label: 'Chart' },
] as const;

interface PinProps {
  opened: OpenDocument;
  onClose(): void;
}

export function openPinDialog(opened: OpenDocument): void {
  openDialog((close) => <PinDialog opened={opened} onClose={close} />);
}

function PinDialog(props: PinProps): ReactElement {
  const [notebook, setNotebook] = useState<Resource>();
  if (!notebook) return <NotebookStep onPick={setNotebook} onClose={props.onClose} />;
  return <CellStep {...props} notebook={notebook} onBack={() => setNotebook(undefined)} />;
}

function NotebookStep({
  onPick,
  onClose,
}: {
  onPick(notebook: Resource): void;
  onClose(): void;
}): ReactElement {
  const [search, setSearch] = useState('');
  const filter = { view: 'recent' as const, types: ['notebook' as const] };
  const input = { ...filter, search: useDebounced(search).trim() || undefined };
  const notebooks = usePagedApi(api.resources.list, input, { keepPrevious: true });
  const row = (notebook: Resource): ReactElement => {
    const mayShare = notebook.actions.includes('share');
    const choose = (
      <Button size="sm" aria-label={`Choose ${notebook.name}`} onClick={() => onPick(notebook)}>
        Choose
      </Button>
    );
    return (
      <ListRow
        key={notebook.id}
        leading={<NotebookText />}
        title={notebook.name}
        description={mayShare ? notebook.owner.name : `You may not share it. Ask ${notebook.owner.name}.`}
        trailing={mayShare && choose}
      />
    );
  };
  return (
    <Dialog title="Pin evidence" description="Choose the notebook that has the result." onClose={onClose}>
      <SearchInput
        label="Find a notebook"
        data-autofocus
        maxLength={200}
        value={search}
        onChange={({ target }) => setSearch(target.value)}
      />
      <Loaded query={notebooks}>
        {(items) =>
          items.length > 0 ? (
            <List label="Notebooks">{items.map(row)}</List>
          ) : (
            <EmptyState
              icon={NotebookText}
              title="No notebooks"
              description="Run a query in one, then pin it here."
            />
          )
        }
      </Loaded>
      <LoadMore query={notebooks} />
    </Dialog>
  );
}

function CellStep({
  opened,
  notebook,
  onBack,
  onClose,
}: PinProps & { notebook: Resource; onBack(): void }): ReactElement {
  const { id } = notebook;
  const content = useApi(api.notebooks.get, { id });
  const outputs = useApi(api.notebooks.outputs, { id }, { watch: id });
  const [chosen, setChosen] = useState<{ cellId?: string; view?: Cell['view'] }>({});
  const [title, setTitle] = useState('');
  const pinnable = (outputs.data?.items ?? []).flatMap(({ cellId, result, stale }) => {
    const cell = content.data?.cells.find((each) => each.id === cellId);
    return cell && result?.columns.length ? [{ cell, result, stale }] : [];
  });
  const shown = pinnable.find(({ cell }) => cell.id === chosen.cellId) ?? pinnable[0];
  const view = chosen.view ?? shown?.cell.view;
  const pin = useAction(
    async ({ cell, result }: (typeof pinnable)[number]) => {
      const source = { notebookId: id, cellId: cell.id, resultId: result.id, view };
      const named = { title: title.trim() || undefined, ...(await placeAtCaret(opened)) };
      return api.evidence.pin({ id: opened.resource.id, ...source, ...named });
    },
    { invalidates: [api.evidence.list], inlineError: true, onSuccess: onClose },
  );
  const isLoading = content.isPending || outputs.isPending;
  return (
    <FormDialog
      size="lg"
      title="Pin evidence"
      description={`Everyone who can read this document will see all of these rows and their SQL, whether or not they may open ${notebook.name}.`}
      submitLabel="Pin"
      disabled={!shown}
      pending={pin.isPending}
      error={pin.error ?? content.error ?? outputs.error}
      footer={<Button onClick={onBack}>Back</Button>}
      onSubmit={() => shown && pin.mutate(shown)}
      onClose={onClose}
    >
      {isLoading && <SkeletonRows />}
      {!isLoading && !shown && <Callout>No cell of this notebook has a result. Run one first.</Callout>}
      {shown && view && (
        <>
          <div className={styles.fields}>
            <Choice
              label="Cell"
              options={pinnable.map(({ cell }) => [cell.id, labelOfCell(cell)])}
              value={shown.cell.id}
              onChange={(value) => setChosen({ cellId: value })}
            />
            <Field label="Title">
              <Input
                placeholder={shown.cell.name ?? 'Optional'}
                maxLength={200}
                value={title}
                onChange={({ target }) => setTitle(target.value)}
              />
            </Field>
            <SegmentedControl
              label="Show as"
              options={VIEWS}
              value={view}
              onChange={(next) => setChosen({ ...chosen, view: next })}
            />
          </div>
          {shown.stale && <Callout tone="warning">The cell has changed since this result was made.</Callout>}
          <section className={styles.card} aria-label="Preview">
            <PinnedResult key={shown.result.id} {...shown.cell} result={shown.result} view={view} />
          </section>
        </>
      )}
    </FormDialog>
  );
}
