import { useNavigate } from '@tanstack/react-router';
import { type ReactElement, useState } from 'react';
import { AetherError } from '../../common/errors.ts';
import type { Dashboard, NewWidget } from '../../common/operations/dashboards.ts';
import type { ParameterDefinition } from '../../common/parameters/definition.ts';
import { tableNamesIn } from '../../common/sql/names.ts';
import { api, useAction, useApi } from '../api/index.ts';
import { hrefOf } from '../shell/index.ts';
import {
  Checkbox,
  Choice,
  Field,
  FormDialog,
  Input,
  namedOptions,
  SegmentedControl,
  toast,
} from '../ui/index.ts';
import type { Addition } from './add-button.tsx';
import { KINDS } from './editing/kinds.ts';

const NEW = '';

/** A variable that the dashboard has already stays as it is. */
async function addTo(id: string, widget: NewWidget, variables: ParameterDefinition[]): Promise<Dashboard> {
  const { draft } = await api.dashboards.get({ id });
  for (const variable of variables)
    if (!draft?.variables.some(({ name }) => name === variable.name))
      await api.dashboards.setVariable({ id, revision: draft?.revision, ...variable });
  return api.widgets.add({ id, ...widget });
}

/** SQL that ran in a notebook means that notebook's files, whatever else has their names. */
async function withFilesOf(notebookId: string | undefined, widget: NewWidget): Promise<NewWidget> {
  if (!notebookId || !widget.sql || widget.connectorId) return widget;
  const names = tableNamesIn(widget.sql, 'duckdb');
  const [{ cells }, files] = await Promise.all([
    api.notebooks.get({ id: notebookId }),
    api.tables.list({ parentId: notebookId, limit: 500 }),
  ]);
  const read = cells.find(({ name }) => name && names.has(name.toLowerCase()));
  if (read)
    throw new AetherError('invalid_input', `This query reads the cell ${read.name}.`, {
      remedy: 'Make it a cell of that notebook, and add that cell.',
    });
  const named = files.items.filter(({ sqlName }) => names.has(sqlName.toLowerCase()));
  const tables = Object.fromEntries(named.map(({ sqlName, id }) => [sqlName, id]));
  return named.length > 0 ? { ...widget, tables } : widget;
}

export function AddDialog({
  widget,
  ranIn,
  parameters = [],
  onClose,
}: Addition & { onClose(): void }): ReactElement {
  const navigate = useNavigate();
  const listed = useApi(api.resources.list, { view: 'recent', types: ['dashboard'], limit: 500 });
  const editable = listed.data?.items.filter(({ actions }) => actions.includes('edit')) ?? [];
  const [chosen, choose] = useState<string>();
  const [name, setName] = useState('');
  const [title, setTitle] = useState(widget.title?.slice(0, 200) ?? '');
  const [kind, setKind] = useState(widget.kind ?? 'table');
  const [takesParameters, setTakesParameters] = useState(true);
  const id = chosen ?? editable[0]?.id ?? NEW;

  const add = useAction(
    async () => {
      const added = {
        ...(await withFilesOf(ranIn, widget)),
        title,
        kind,
        ...(kind === 'metric' && widget.chart?.type !== 'number' && { chart: null }),
      };
      const variables = takesParameters ? parameters : [];
      return id === NEW
        ? api.dashboards.create({ name: name.trim() || 'Untitled dashboard', widgets: [added], variables })
        : addTo(id, added, variables);
    },
    {
      inlineError: true,
      invalidates: [api.resources.list, api.dashboards.get],
      onSuccess(dashboard) {
        onClose();
        const open = (): unknown => navigate({ to: hrefOf(dashboard) });
        toast(`Added to the draft of “${dashboard.name}”`, { action: { label: 'Open', run: open } });
      },
    },
  );
  return (
    <FormDialog
      size="sm"
      title="Add to dashboard"
      submitLabel="Add"
      disabled={listed.isPending}
      pending={add.isPending}
      error={add.error ?? listed.error}
      onSubmit={add.mutate}
      onClose={onClose}
    >
      <Choice
        label="Dashboard"
        options={[...namedOptions(editable), [NEW, 'A new dashboard']]}
        value={id}
        onChange={choose}
      />
      {id === NEW && !listed.isPending && (
        <Field label="Its name">
          <Input
            value={name}
            placeholder="Untitled dashboard"
            maxLength={200}
            onChange={({ target }) => setName(target.value)}
          />
        </Field>
      )}
      <Field label="Widget title">
        <Input
          data-autofocus
          value={title}
          maxLength={200}
          onChange={({ target }) => setTitle(target.value)}
        />
      </Field>
      <div>
        <SegmentedControl
          label="Show as"
          options={KINDS.filter(({ value }) => value !== 'text')}
          value={kind}
          onChange={(next) => setKind(next)}
        />
      </div>
      {parameters.length > 0 && (
        <Checkbox
          label={`Let viewers set ${new Intl.ListFormat('en').format(parameters.map((one) => one.label || one.name))}`}
          checked={takesParameters}
          onChange={setTakesParameters}
        />
      )}
    </FormDialog>
  );
}
