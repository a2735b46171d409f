import { useNavigate, useSearch } from '@tanstack/react-router';
import { Ellipsis, Pencil, Plus, RefreshCw, Trash2, Warehouse as WarehouseIcon } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Warehouse } from '../../common/operations/warehouses.ts';
import { api, useAction, useApi, useMe } from '../api/index.ts';
import {
  Badge,
  Button,
  EmptyState,
  IconButton,
  Loaded,
  Menu,
  MenuItem,
  Section,
  Select,
  TabPanel,
  Tabs,
} from '../ui/index.ts';
import { openDeletion, openNewWarehouse, openRenaming } from './dialogs.tsx';
import { Matrix } from './matrix.tsx';
import { NewTables } from './new-tables.tsx';
import { ServiceChoice } from './service-choice.tsx';
import { Services } from './services.tsx';
import { Hindrance, Status } from './status.tsx';
import styles from './warehouses.module.css';

const REFETCH_MS = 10_000;
const TABS = ['grants', 'new', 'services'] as const;

interface Place {
  warehouse?: string;
  tab?: string;
}

function usePlace(): [Place, (place: Place) => void] {
  const navigate = useNavigate();
  const place: Place = useSearch({ strict: false });
  return [
    place,
    (search) => void navigate({ to: '/settings/$id', params: { id: 'warehouses' }, search, replace: true }),
  ];
}

export function WarehouseSettings(): ReactElement {
  const query = useApi(api.warehouses.list, {}, { refetchInterval: REFETCH_MS });
  const isAdmin = useMe().role === 'admin';
  const [place, go] = usePlace();
  const add = (): void => openNewWarehouse(({ id }) => go({ warehouse: id, tab: 'services' }));
  return (
    <Loaded query={query}>
      {({ items, enabled }) => {
        const current = items.find(({ id }) => id === place.warehouse) ?? items[0];
        if (!current) return <NoWarehouses enabled={enabled} onAdd={isAdmin ? add : undefined} />;
        if (!isAdmin) return items.map((each) => <ForMembers key={each.id} warehouse={each} />);
        return <ForAdmins key={current.id} warehouse={current} all={items} onAdd={add} />;
      }}
    </Loaded>
  );
}

function NoWarehouses({
  enabled,
  onAdd,
}: {
  enabled: boolean;
  onAdd: (() => void) | undefined;
}): ReactElement {
  const purpose = 'A warehouse gives each member a ClickHouse user of their own, with grants table by table.';
  const next = enabled ? '' : ' To use them, start the server with `AETHER_CH_TABLE_PERMISSIONS=true`.';
  return (
    <EmptyState icon={WarehouseIcon} title="No warehouses yet" description={purpose + next}>
      {enabled && onAdd && (
        <Button variant="primary" icon={Plus} onClick={onAdd}>
          New warehouse
        </Button>
      )}
    </EmptyState>
  );
}

function ForMembers({ warehouse }: { warehouse: Warehouse }): ReactElement {
  const usable = warehouse.services.filter(({ isUsable }) => isUsable);
  return (
    <Section title={warehouse.name} description={<Status warehouse={warehouse} />}>
      <div className={styles.stack}>
        <Hindrance warehouse={warehouse} />
        <p>
          Your queries run as the ClickHouse user <code>{warehouse.user}</code>
          {usable.length === 1 && `, on ${usable[0]?.name}`}.
          {usable.length === 0 && ' You may use none of its services yet: ask an admin.'}
        </p>
        <ServiceChoice warehouse={warehouse} />
      </div>
    </Section>
  );
}

interface AdminProps {
  warehouse: Warehouse;
  all: Warehouse[];
  onAdd(): void;
}

function ForAdmins(props: AdminProps): ReactElement {
  const { warehouse } = props;
  const [place, go] = usePlace();
  const waiting = warehouse.newTables > 0 && <Badge tone="accent">{warehouse.newTables}</Badge>;
  return (
    <Section
      title={warehouse.name}
      description={<Status warehouse={warehouse} />}
      actions={<Actions {...props} />}
    >
      <div className={styles.stack}>
        <Hindrance warehouse={warehouse} />
        <Tabs
          label="Parts of the warehouse"
          value={TABS.find((tab) => tab === place.tab) ?? 'grants'}
          onChange={(tab) => go({ warehouse: warehouse.id, tab })}
          options={[
            { value: 'grants', label: 'Grants' },
            { value: 'new', label: <>New tables {waiting}</> },
            { value: 'services', label: 'Services' },
          ]}
        >
          <TabPanel value="grants">
            <Matrix warehouse={warehouse} />
          </TabPanel>
          <TabPanel value="new">
            <NewTables warehouse={warehouse} />
          </TabPanel>
          <TabPanel value="services">
            <Services warehouse={warehouse} />
          </TabPanel>
        </Tabs>
      </div>
    </Section>
  );
}

function Actions({ warehouse, all, onAdd }: AdminProps): ReactElement {
  const [, go] = usePlace();
  const check = useAction(api.warehouses.reconcile);
  return (
    <div className={styles.row}>
      {all.length > 1 && (
        <Select
          aria-label="Warehouse"
          value={warehouse.id}
          onChange={(event) => go({ warehouse: event.target.value })}
        >
          {all.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </Select>
      )}
      <Button icon={RefreshCw} loading={check.isPending} onClick={() => check.mutate({ id: warehouse.id })}>
        Check now
      </Button>
      <Menu trigger={<IconButton icon={Ellipsis} label={`Actions for ${warehouse.name}`} />}>
        <MenuItem icon={Plus} onSelect={onAdd}>
          New warehouse
        </MenuItem>
        <MenuItem icon={Pencil} onSelect={() => openRenaming(warehouse)}>
          Rename
        </MenuItem>
        <MenuItem icon={Trash2} danger onSelect={() => openDeletion(warehouse)}>
          Delete
        </MenuItem>
      </Menu>
    </div>
  );
}
