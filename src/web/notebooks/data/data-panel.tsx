import {
  Code,
  Database,
  Download,
  Ellipsis,
  FileUp,
  Play,
  Plus,
  RefreshCw,
  Settings2,
  Table2,
  Trash2,
  TriangleAlert,
  X,
} from 'lucide-react';
import { memo, type ReactElement, type ReactNode, useState } from 'react';
import type { Cell } from '../../../common/notebooks/cell.ts';
import type { Connector } from '../../../common/operations/connectors.ts';
import type { CellOutput } from '../../../common/operations/notebooks.ts';
import type { Table } from '../../../common/operations/tables.ts';
import { api, useAction } from '../../api/index.ts';
import {
  ColumnList,
  countOf,
  mentions,
  openConnectorDialog,
  openTableDialog,
  SchemaTree,
  Tree,
  TreeItem,
  TreeNote,
  useSchema,
} from '../../queries/index.ts';
import {
  Button,
  download,
  explain,
  IconButton,
  Menu,
  MenuItem,
  MenuSeparator,
  pickFiles,
  SearchInput,
  toast,
} from '../../ui/index.ts';
import { TABLE_EXTENSIONS } from '../file-types.ts';
import { useSession } from '../session.ts';
import styles from './data.module.css';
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
    return name && kind === 'sql' && mentions(name, result?.columns ?? [], search)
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
      <Group
        title="Files"
        action={mayEdit && <IconButton size="sm" icon={Plus} label="Add a CSV file" onClick={onUpload} />}
      >
        {tables
          .filter(({ sqlName, columns }) => mentions(sqlName, columns, search))
          .map((table) => (
            <FileItem key={table.id} table={table} />
          ))}
      </Group>
      {tables.length === 0 && (
        <TreeNote>{mayEdit ? 'Drop a CSV file on the notebook to query it.' : 'None.'}</TreeNote>
      )}
      {named.length > 0 && (
        <Group title="Named results">
          {named.map(({ id, name, result }) => (
            <TreeItem
              key={id}
              icon={<Code size={14} />}
              name={name}
              detail={result ? countOf(result.rowCount, 'row') : 'not run'}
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

const FileItem = memo(function FileItem({ table }: { table: Table }): ReactElement {
  const session = useSession();
  const { id, sqlName, actions } = table;
  const invalidates = [api.tables.list];
  const replace = useAction((file: File) => api.tables.replace({ id, fileName: file.name }, { body: file }), {
    invalidates,
  });
  const restore = useAction(api.resources.restore, { invalidates });
  const trash = useAction(api.resources.trash, {
    invalidates,
    onSuccess: () =>
      toast(`Moved ${sqlName} to the trash`, {
        action: { label: 'Undo', run: () => restore.mutate({ id }) },
      }),
  });
  const pickReplacement = (): unknown =>
    pickFiles({ accept: TABLE_EXTENSIONS }).then(([file]) => file && replace.mutate(file));
  const buttons = (
    <>
      {session.mayEdit && (
        <IconButton
          size="sm"
          icon={Play}
          label={`Query ${sqlName}`}
          onClick={() => showTable(session, { name: sqlName }, null)}
        />
      )}
      <Menu trigger={<IconButton size="sm" icon={Ellipsis} label={`Actions for ${sqlName}`} />}>
        <MenuItem icon={Settings2} onSelect={() => openTableDialog(table)}>
          Preview and settings…
        </MenuItem>
        {actions.includes('edit') && (
          <MenuItem icon={FileUp} onSelect={pickReplacement}>
            Replace the file…
          </MenuItem>
        )}
        <MenuItem icon={Download} onSelect={() => download(api.tables.download.url({ id }))}>
          Download
        </MenuItem>
        <MenuSeparator />
        {actions.includes('delete') && (
          <MenuItem icon={Trash2} danger onSelect={() => trash.mutate({ id })}>
            Move to trash
          </MenuItem>
        )}
      </Menu>
    </>
  );
  const icon =
    table.notes.length > 0 ? <TriangleAlert size={14} aria-label="Has notes" /> : <Table2 size={14} />;
  return (
    <TreeItem
      icon={icon}
      name={sqlName}
      detail={replace.isPending ? 'replacing…' : countOf(table.rowCount, 'row')}
      actions={buttons}
    >
      <ColumnList columns={table.columns} />
    </TreeItem>
  );
});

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
