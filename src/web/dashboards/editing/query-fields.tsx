import { lazy, type ReactElement, Suspense, useEffect, useEffectEvent } from 'react';
import type { Variable } from '../../../common/dashboards/definition.ts';
import type { Table } from '../../../common/operations/tables.ts';
import { tableNamesIn } from '../../../common/sql/names.ts';
import { api, useApi } from '../../api/index.ts';
import { Field, Select } from '../../ui/index.ts';
import styles from './editor.module.css';

const SqlEditor = lazy(async () => ({
  default: (await import('../../notebooks/editor/sql-editor.tsx')).SqlEditor,
}));

export type Query = NonNullable<Variable['optionsFrom']>;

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
  const files = useApi(api.tables.list, { limit: 500 }, { enabled: !connectorId }).data?.items ?? [];
  const connector = connectors?.find(({ id }) => id === connectorId);
  const change = (changes: Partial<Query>): void => {
    const next = { ...query, ...changes };
    onChange({ ...next, tables: next.connectorId ? {} : tablesFor(next, files) });
  };
  // SQL that was typed before the tables were known.
  const catchUp = useEffectEvent(() => sql && Object.keys(query.tables).length === 0 && change({}));
  const hasFiles = !connectorId && files.length > 0;
  useEffect(() => void (hasFiles && catchUp()), [hasFiles]);
  const named = connectorId ? [] : [...tableNamesIn(sql, 'duckdb')];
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
      {named.map((name) => {
        const namesakes = files.filter(({ sqlName }) => sqlName === name);
        const choose = (id: string): void => change({ tables: { ...query.tables, [name]: id } });
        return (
          namesakes.length > 1 && (
            <Field
              key={name}
              label={`Which table is ${name}?`}
              error={
                query.tables[name]
                  ? undefined
                  : `${namesakes.length} uploaded tables have this name, so the query cannot run until you choose.`
              }
            >
              <Select
                required
                value={query.tables[name] ?? ''}
                onChange={({ target }) => choose(target.value)}
              >
                <option value="" disabled>
                  Choose…
                </option>
                {namesakes.map(({ id, fileName, owner, createdAt }) => (
                  <option key={id} value={id}>
                    {fileName} · {owner.name} · {new Date(createdAt).toLocaleString()}
                  </option>
                ))}
              </Select>
            </Field>
          )
        );
      })}
    </>
  );
}

/** Those already chosen, and each other that the SQL names, unless two have its name. */
function tablesFor({ sql, tables }: Query, files: Table[]): Query['tables'] {
  const names = tableNamesIn(sql, 'duckdb');
  const found = [...names].flatMap((name): [string, string][] => {
    const [file, namesake] = files.filter(({ sqlName }) => sqlName === name);
    return file && !namesake ? [[name, file.id]] : [];
  });
  const chosen = Object.entries(tables).filter(([name]) => names.has(name.toLowerCase()));
  return Object.fromEntries([...found, ...chosen]);
}
