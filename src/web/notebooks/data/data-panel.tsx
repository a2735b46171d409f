import { Code, Database, Play, Plus, RefreshCw, X } from 'lucide-react';
import { memo, type ReactElement, type ReactNode, useState } from 'react';
import type { Cell } from '../../../common/notebooks/cell.ts';
import type { Connector } from '../../../common/operations/connectors.ts';
import type { CellOutput } from '../../../common/operations/notebooks.ts';
import type { Table } from '../../../common/operations/tables.ts';
import { countOf } from '../../../common/words.ts';
import {
  ColumnList,
  mentions,
  openConnectorDialog,
  SchemaTree,
  Tree,
  TreeItem,
  TreeNote,
  useSchema,
} from '../../queries/index.ts';
import { Button, explain, IconButton, SearchInput } from '../../ui/index.ts';
import { useSession } from '../session.ts';
import styles from './data.module.css';
import { AddFileMenu, FileItem } from './files.tsx';
import { showTable } from './uploads.tsx';

interface DataPanelProps {
  cells: Cell[];
  tables: Table[];
  outputs: Map<string, CellOutput>;
  onUpload(): void;
  onClose(): void;
}

/** Everything that the notebook's SQL can read. */
export function DataPanel({ cells, tables, outputs, onUpload, onClose }: DataPanelProps): ReactElement {
  const { mayEdit, connectors = [] } = useSession();
  const [search, setSearch] = useState('');
  const usable = connectors.filter(({ actions }) => actions.includes('use'));
  const named = cells.flatMap(({ id, name, kind }) => {
    const result = outputs.get(id)?.result;
    return name && kind !== 'markdown' && mentions(name, result?.columns ?? [], search)
      ? [{ id, name, result }]
      : [];
  });
  return (
    <aside className={styles.panel} aria-label="Data">
      <div className={styles.top}>
        <SearchInput
          label="Find a table or column"
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
        <IconButton icon={X} label="Close" className={styles.close} onClick={onClose} />
      </div>
      <Group title="Files" action={mayEdit && <AddFileMenu tables={tables} onUpload={onUpload} />}>
        {tables
          .filter(({ sqlName, columns }) => mentions(sqlName, columns, search))
          .map((table) => (
            <FileItem key={table.id} table={table} />
          ))}
      </Group>
      {tables.length === 0 && (
        <TreeNote>
          {mayEdit ? 'Drop a CSV, JSON, Parquet or xlsx file on the notebook to query it.' : 'None.'}
        </TreeNote>
      )}
      {named.length > 0 && (
        <Group title="Named results">
          {named.map(({ id, name, result }) => (
            <TreeItem
              key={id}
              icon={<Code size={14} />}
              name={name}
              detail={result ? countOf(result.rowCount, 'row') : 'no result'}
            >
              <ColumnList columns={result?.columns ?? []} />
            </TreeItem>
          ))}
        </Group>
      )}
      <Group
        title="Connectors"
        action={
          mayEdit && (
            <IconButton size="sm" icon={Plus} label="New connector" onClick={() => openConnectorDialog({})} />
          )
        }
      >
        {usable.map((connector) => (
          <TreeItem
            key={connector.id}
            icon={<Database size={14} />}
            name={connector.name}
            startsOpen={cells.some(({ connectorId }) => connectorId === connector.id)}
          >
            <ConnectorTables connector={connector} search={search} />
          </TreeItem>
        ))}
      </Group>
      {usable.length === 0 && (
        <TreeNote>{mayEdit ? 'Add a database to query it.' : 'None that you may use.'}</TreeNote>
      )}
    </aside>
  );
}

function Group({
  title,
  action,
  children,
}: {
  title: string;
  action?: ReactNode;
  children: ReactNode;
}): ReactElement {
  return (
    <>
      <div className={styles.group}>
        <h2>{title}</h2>
        {action}
      </div>
      <Tree label={title}>{children}</Tree>
    </>
  );
}

const ConnectorTables = memo(function ConnectorTables({
  connector,
  search,
}: {
  connector: Connector;
  search: string;
}): ReactElement {
  const session = useSession();
  const { schema, refresh } = useSchema(connector.id);
  if (schema.isPending) return <TreeNote>Loading…</TreeNote>;
  return (
    <>
      {schema.data ? (
        <SchemaTree
          schema={schema.data}
          search={search}
          actions={(table) =>
            session.mayEdit && (
              <IconButton
                size="sm"
                icon={Play}
                label={`Query ${table.name}`}
                onClick={() => showTable(session, table, connector.id)}
              />
            )
          }
        />
      ) : (
        <TreeNote>{explain(schema.error).message}</TreeNote>
      )}
      <Button
        size="sm"
        variant="ghost"
        icon={RefreshCw}
        loading={refresh.isPending}
        onClick={() => refresh.mutate()}
      >
        Refresh
      </Button>
    </>
  );
});
