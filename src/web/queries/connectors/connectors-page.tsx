import { Link, useNavigate } from '@tanstack/react-router';
import { Database, Plus } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Connector } from '../../../common/operations/connectors.ts';
import { KINDS } from '../../../common/sql/connector-kinds.ts';
import { api, usePagedApi } from '../../api/index.ts';
import { hrefOf, OWNER_COLUMN, ResourceTable } from '../../shell/index.ts';
import { Badge, Button, type Column, EmptyState, Item, Muted, Page } from '../../ui/index.ts';
import { openConnectorDialog } from './connector-dialog.tsx';

const COLUMNS: Column<Connector>[] = [
  {
    header: 'Name',
    cell: (connector) => (
      <Item
        leading={<Database />}
        title={<Link to={hrefOf(connector)}>{connector.name}</Link>}
        trailing={connector.readOnly && <Badge>Read-only</Badge>}
      />
    ),
  },
  { header: 'Kind', width: 140, cell: ({ kind }) => <Muted>{KINDS[kind].label}</Muted> },
  {
    header: 'Database',
    secondary: true,
    cell: ({ host, database }) => <Muted>{database ? `${database} on ${host}` : host}</Muted>,
  },
  OWNER_COLUMN,
];

export function ConnectorsPage(): ReactElement {
  const connectors = usePagedApi(api.connectors.list, {});
  const navigate = useNavigate();
  const add = (): void =>
    openConnectorDialog({ onSaved: (connector) => navigate({ to: hrefOf(connector) }) });
  const addButton = (
    <Button variant="primary" icon={Plus} onClick={add}>
      New connector
    </Button>
  );
  return (
    <Page title="Connectors" actions={Boolean(connectors.data?.length) && addButton}>
      <ResourceTable
        label="Connectors"
        query={connectors}
        columns={COLUMNS}
        empty={
          <EmptyState
            icon={Database}
            title="No connectors yet"
            description="Add PostgreSQL, MySQL, MariaDB, ClickHouse or OpenSearch to query it from notebooks. A file needs no connector: drop it on a notebook."
          >
            {addButton}
          </EmptyState>
        }
      />
    </Page>
  );
}
