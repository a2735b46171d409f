import { Ellipsis } from 'lucide-react';
import type { ComponentProps, ReactElement, ReactNode } from 'react';
import type { Resource } from '../../common/operations/resources.ts';
import { Avatar, type Column, IconButton, Loaded, LoadMore, Menu, Table } from '../ui/index.ts';
import { ResourceMenuItems } from './resource-actions.tsx';
import styles from './resource-table.module.css';

export const OWNER_COLUMN: Column<Resource> = {
  header: 'Owner',
  width: 180,
  secondary: true,
  cell: ({ owner }) => (
    <span className={styles.owner}>
      <Avatar person={owner} size={18} />
      <span>{owner.name}</span>
    </span>
  ),
};

interface ResourceTableProps<Row extends Resource> {
  label: string;
  /** From `usePagedApi`. */
  query: ComponentProps<typeof LoadMore>['query'] & ComponentProps<typeof Loaded<Row[]>>['query'];
  columns: Column<Row>[];
  empty: ReactNode;
  /** The items of a row's menu; those that every resource has, unless given. */
  menuItems?(row: Row): ReactNode;
}

/** A paged list of resources, with its loading, error and empty states, and a menu on each row. */
export function ResourceTable<Row extends Resource>(props: ResourceTableProps<Row>): ReactElement {
  const { label, query, columns, empty, menuItems = (row) => <ResourceMenuItems resource={row} /> } = props;
  const menuOf = (row: Row): ReactElement => (
    <Menu trigger={<IconButton icon={Ellipsis} label="Actions" aria-label={`Actions for ${row.name}`} />}>
      {menuItems(row)}
    </Menu>
  );
  return (
    <div>
      <Loaded query={query}>
        {(rows) =>
          rows.length === 0 ? empty : <Table label={label} rows={rows} columns={columns} actions={menuOf} />
        }
      </Loaded>
      <LoadMore query={query} />
    </div>
  );
}
