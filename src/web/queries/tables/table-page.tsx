import { useNavigate } from '@tanstack/react-router';
import { Download, FileUp, NotebookText } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Table } from '../../../common/operations/tables.ts';
import { api, useAction, useApi } from '../../api/index.ts';
import { AddToDashboard } from '../../dashboards/add-button.tsx';
import { hrefOf, ResourcePage } from '../../shell/index.ts';
import { Button, download, Loaded } from '../../ui/index.ts';
import { selectAllFrom } from '../starter-sql.ts';
import { replaceFile } from './settings-retry.tsx';
import { summaryOf, TablePreview } from './table-preview.tsx';
import styles from './tables.module.css';

export function TablePage({ id }: { id: string }): ReactElement {
  return (
    <ResourcePage id={id} layout="wide">
      <TableBody id={id} />
    </ResourcePage>
  );
}

function TableBody({ id }: { id: string }): ReactElement {
  const query = useApi(api.tables.get, { id }, { watch: id });
  return (
    <Loaded query={query}>
      {(table) => (
        <>
          <Top table={table} />
          <TablePreview table={table} maxRows={12} />
        </>
      )}
    </Loaded>
  );
}

function Top({ table }: { table: Table }): ReactElement {
  const { id, name, sqlName } = table;
  const navigate = useNavigate();
  const replace = useAction(replaceFile);
  const explore = useAction(
    async () => {
      const notebook = await api.notebooks.create({
        name,
        cells: [{ source: selectAllFrom({ name: sqlName }) }],
      });
      await api.tables.link({ id, notebookId: notebook.id });
      await api.notebooks.run({ id: notebook.id, wait: false });
      return notebook;
    },
    { onSuccess: (notebook) => navigate({ to: hrefOf(notebook) }) },
  );
  return (
    <div className={styles.top}>
      <p>{summaryOf(table)}</p>
      <AddToDashboard
        spelled="md"
        addition={() => ({
          widget: { title: name, sql: selectAllFrom({ name: sqlName }), tables: { [sqlName]: id } },
        })}
      />
      <Button icon={Download} onClick={() => download(api.tables.download.url({ id }))}>
        Download
      </Button>
      {table.actions.includes('edit') && (
        <Button icon={FileUp} onClick={() => replace.mutate(table)}>
          Replace the file…
        </Button>
      )}
      <Button
        variant="primary"
        icon={NotebookText}
        loading={explore.isPending}
        onClick={() => explore.mutate()}
      >
        Query in a new notebook
      </Button>
    </div>
  );
}
