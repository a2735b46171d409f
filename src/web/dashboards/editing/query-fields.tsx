import { lazy, type ReactElement, Suspense, useEffect, useEffectEvent } from 'react';
import type { Variable } from '../../../common/dashboards/definition.ts';
import type { Table } from '../../../common/operations/tables.ts';
import { countOf } from '../../../common/words.ts';
import { api, useApi } from '../../api/index.ts';
import { Field, Select } from '../../ui/index.ts';
import styles from './editor.module.css';
import { type Query, type SharedName, sharedNamesIn, tablesFor, useUploadedTables } from './named-tables.ts';

const SqlEditor = lazy(async () => ({
  default: (await import('../../notebooks/editor/sql-editor.tsx')).SqlEditor,
}));

/** As many as one request may name. */
const MOST_PARENTS = 200;

interface QueryFieldsProps {
  query: Query;
  variables: Variable[];
  onChange(query: Query): void;
  onRun(): void;
}

/** SQL and what it reads: a connector, or the uploaded tables that it names. */
export function QueryFields({ query, variables, onChange, onRun }: QueryFieldsProps): ReactElement {
  const { sql, connectorId } = query;
  const connectors = useApi(api.connectors.list, { limit: 500 }).data?.items;
  const files = useUploadedTables(query);
  const connector = connectors?.find(({ id }) => id === connectorId);
  const change = (changes: Partial<Query>): void => {
    const next = { ...query, ...changes };
    onChange({ ...next, tables: next.connectorId ? {} : tablesFor(next, files) });
  };
  // SQL that was typed before the tables were known.
  const catchUp = useEffectEvent(() => sql && Object.keys(query.tables).length === 0 && change({}));
  const hasFiles = !connectorId && files.length > 0;
  useEffect(() => void (hasFiles && catchUp()), [hasFiles]);
  return (
    <>
      <Field label="Connector">
        <Select
          value={connectorId ?? ''}
          onChange={({ target }) => change({ connectorId: target.value || null })}
        >
          <option value="">Uploaded tables (DuckDB)</option>
          {connectorId && !connector && (
            <option value={connectorId}>{connectors ? 'One that you may not use' : 'Loading…'}</option>
          )}
          {connectors?.map(({ id, name, actions }) => (
            <option key={id} value={id} disabled={!actions.includes('use')}>
              {name}
            </option>
          ))}
        </Select>
      </Field>
      <Suspense fallback={<div className={styles.sql} />}>
        <SqlEditor
          className={styles.sql}
          initial={sql}
          connectorId={connectorId}
          dialect={connectorId ? (connector?.kind ?? 'postgres') : 'duckdb'}
          tables={files.map(({ sqlName, columns }) => ({ name: sqlName, kind: 'table', columns }))}
          parameters={variables}
          onChange={(text) => change({ sql: text })}
          onRun={onRun}
        />
      </Suspense>
      {sharedNamesIn(query, files).map((shared) => (
        <TableChoice
          key={shared.name}
          {...shared}
          onChoose={(id) => change({ tables: { ...query.tables, [shared.name]: id } })}
        />
      ))}
    </>
  );
}

function TableChoice(props: SharedName & { onChoose(id: string): void }): ReactElement {
  const { name, tables, chosenId, onChoose } = props;
  const ids = [...new Set(tables.flatMap(({ parentId }) => parentId ?? []))].slice(0, MOST_PARENTS);
  const parents = useApi(api.resources.list, { ids, limit: MOST_PARENTS }, { enabled: ids.length > 0 }).data
    ?.items;
  const fault = `${tables.length} uploaded tables have this name, so the query cannot run until you choose.`;
  return (
    <Field label={`Which table is ${name}?`} error={chosenId ? undefined : fault}>
      <Select required value={chosenId ?? ''} onChange={({ target }) => onChoose(target.value)}>
        <option value="" disabled>
          Choose…
        </option>
        {tables.map((table) => (
          <option key={table.id} value={table.id}>
            {describe(table, parents?.find(({ id }) => id === table.parentId)?.name)}
          </option>
        ))}
      </Select>
    </Field>
  );
}

function describe({ fileName, rowCount, owner, createdAt }: Table, parentName: string | undefined): string {
  const place = parentName ? `${fileName} in ${parentName}` : fileName;
  return [place, countOf(rowCount, 'row'), owner.name, new Date(createdAt).toLocaleString()].join(' · ');
}
