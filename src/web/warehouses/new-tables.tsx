import { Inbox, Table2, X } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { Warehouse, WarehouseTable } from '../../common/operations/warehouses.ts';
import { api, useAction, useApi } from '../api/index.ts';
import {
  Button,
  EmptyState,
  IconButton,
  List,
  ListRow,
  Loaded,
  Menu,
  MenuItem,
  MenuLabel,
  Muted,
} from '../ui/index.ts';
import { byDatabase, PAGE } from './listing.ts';
import { type Subject, useSubjects } from './subjects.ts';
import styles from './warehouses.module.css';

export function NewTables({ warehouse: { id } }: { warehouse: Warehouse }): ReactElement {
  const query = useApi(api.warehouses.tables, { id, status: 'new' });
  const [limit, setLimit] = useState(PAGE);
  const dismiss = useAction(
    async (all: WarehouseTable[]) => {
      for (const [database, tables] of byDatabase(all))
        await api.warehouses.dismiss({ id, database, tables: tables.map(({ table }) => table) });
    },
    { invalidates: [api.warehouses.tables, api.warehouses.list] },
  );
  const rowOf = (each: WarehouseTable): ReactElement => (
    <ListRow
      key={`${each.database}\0${each.table}`}
      leading={<Table2 />}
      title={each.table}
      description={each.database}
      trailing={
        <>
          <GrantTo id={id} table={each} />
          <IconButton
            icon={X}
            label={`Dismiss ${each.database}.${each.table}`}
            onClick={() => dismiss.mutate([each])}
          />
        </>
      }
    />
  );
  return (
    <Loaded query={query}>
      {({ items }) =>
        items.length === 0 ? (
          <EmptyState
            icon={Inbox}
            title="No new tables"
            description="A table that is made in ClickHouse shows up here within ten minutes."
          />
        ) : (
          <div className={styles.panel}>
            <div className={styles.toolbar}>
              <Muted>Grant each of these, or dismiss it.</Muted>
              <Button loading={dismiss.isPending} onClick={() => dismiss.mutate(items)}>
                Dismiss all
              </Button>
            </div>
            <List label="New tables">{items.slice(0, limit).map(rowOf)}</List>
            {items.length > limit && <Button onClick={() => setLimit(limit + PAGE)}>Show more</Button>}
          </div>
        )
      }
    </Loaded>
  );
}

/** A menu, since arrow keys on a closed select would grant to whoever comes first. */
function GrantTo({ id, table: { database, table } }: { id: string; table: WarehouseTable }): ReactElement {
  const { groups, members } = useSubjects();
  const grant = useAction(api.warehouses.grant);
  const itemOf = ({ id: subjectId, label }: Subject): ReactElement => (
    <MenuItem key={subjectId} onSelect={() => grant.mutate({ id, subjectId, database, tables: [table] })}>
      {label}
    </MenuItem>
  );
  const trigger = (
    <Button size="sm" loading={grant.isPending} aria-label={`Grant ${database}.${table} to…`}>
      Grant to…
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      <MenuLabel>Groups</MenuLabel>
      {groups.map(itemOf)}
      <MenuLabel>Members</MenuLabel>
      {members.map(itemOf)}
    </Menu>
  );
}
