import { type ReactElement, useState } from 'react';
import { type Embeddable, embeddableCells, embeddableWidgets } from '../../common/links/charts.ts';
import type { LinkableType } from '../../common/links/paths.ts';
import type { Link } from '../../common/operations/links.ts';
import type { Resource } from '../../common/operations/resources.ts';
import { api, useAction, useApi } from '../api/index.ts';
import { Button, Callout, Choice, CopyField, Dialog, Field, FormDialog, Muted, Select } from '../ui/index.ts';
import styles from './links.module.css';

const WHAT_SHOWS: Record<LinkableType | 'chart', string> = {
  notebook:
    'its text, its code and its results, with every row of a table, as they change. Folded code and output, errors and comments stay private.',
  document:
    'its text, images, questions and evidence, as they change. Comments, chat, names and the queries behind evidence stay private.',
  dashboard:
    'what is published, with every row of its tables. They get stored results, unless its settings let public links run the queries. Its SQL and draft stay private.',
  chart: 'this chart as it changes, and any site can frame it. Its query and its other columns stay private.',
};

export function frameOf(url: string, title: string): string {
  const frame = Object.assign(document.createElement('iframe'), { title, width: '640', height: '400' });
  frame.setAttribute('style', 'border: 0; max-width: 100%');
  frame.setAttribute('src', url);
  return frame.outerHTML;
}

function useCharts({ id, type }: Resource): Embeddable[] {
  const notebook = useApi(api.notebooks.get, { id }, { enabled: type === 'notebook' }).data;
  const dashboard = useApi(api.dashboards.get, { id }, { enabled: type === 'dashboard' }).data;
  return [
    ...embeddableCells(notebook?.cells ?? []),
    ...embeddableWidgets(dashboard?.published?.widgets ?? []),
  ];
}

export function NewLinkDialog({ resource, onClose }: { resource: Resource; onClose(): void }): ReactElement {
  const charts = useCharts(resource);
  const [chart, setChart] = useState('');
  const [days, setDays] = useState('');
  const create = useAction(api.links.create, { inlineError: true });
  if (create.data) return <MadeDialog link={create.data} onClose={onClose} />;
  const submit = (): void =>
    create.mutate({ id: resource.id, chart: chart || undefined, expiresInDays: Number(days) || undefined });
  return (
    <FormDialog
      title="New public link"
      submitLabel="Create link"
      onSubmit={submit}
      pending={create.isPending}
      error={create.error}
      onClose={onClose}
    >
      {charts.length > 0 && (
        <Field label="Shows">
          <Select value={chart} onChange={(event) => setChart(event.target.value)}>
            <option value="">The whole {resource.type}</option>
            <optgroup label="One chart, to embed">
              {charts.map(({ id, title }) => (
                <option key={id} value={id}>
                  {title}
                </option>
              ))}
            </optgroup>
          </Select>
        </Field>
      )}
      <Choice
        label="Expires"
        options={[
          ['', 'Never'],
          ['1', 'In a day'],
          ['7', 'In a week'],
          ['30', 'In 30 days'],
          ['365', 'In a year'],
        ]}
        value={days}
        onChange={setDays}
      />
      <Callout tone="warning">
        Without signing in, anyone with the link can see{' '}
        {WHAT_SHOWS[chart ? 'chart' : (resource.type as LinkableType)]}
      </Callout>
    </FormDialog>
  );
}

function MadeDialog({ link, onClose }: { link: Link; onClose(): void }): ReactElement {
  const url = link.url ?? '';
  const footer = (
    <>
      <Button asChild>
        <a href={url} target="_blank" rel="noreferrer">
          See what visitors see
        </a>
      </Button>
      <Button variant="primary" onClick={onClose}>
        Done
      </Button>
    </>
  );
  return (
    <Dialog title={link.chart ? 'Your embed' : 'Your public link'} onClose={onClose} footer={footer}>
      <div className={styles.made}>
        <CopyField label="public link" value={url} />
        {link.chart && (
          <>
            <Muted>To show it in another page, paste this HTML there.</Muted>
            <CopyField label="embed code" value={frameOf(url, link.chart.title)} />
          </>
        )}
      </div>
    </Dialog>
  );
}
