import { Link } from '@tanstack/react-router';
import { Ellipsis } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { LIBRARY_TYPES } from '../../common/access/actions.ts';
import type { Resource } from '../../common/operations/resources.ts';
import { api, useMe, usePagedApi } from '../api/index.ts';
import { hrefOf, nameOf, ResourceIcon, ResourceMenuItems } from '../shell/index.ts';
import {
  Avatar,
  type Column,
  IconButton,
  Item,
  Loaded,
  LoadMore,
  Menu,
  RelativeTime,
  Table,
} from '../ui/index.ts';
import styles from './library.module.css';

export const ownerColumn: Column<Resource> = {
  header: 'Owner',
  width: 200,
  secondary: true,
  cell: ({ owner }) => (
    <span className={styles.owner}>
      <Avatar person={owner} size={18} />
      <span>{owner.name}</span>
    </span>
  ),
};

interface ResourceListProps {
  label: string;
  filter: Parameters<typeof api.resources.list>[0];
  empty: ReactNode;
}

export function ResourceList({ label, filter, empty }: ResourceListProps): ReactElement {
  const me = useMe();
  const resources = usePagedApi(
    api.resources.list,
    { types: [...LIBRARY_TYPES], ...filter },
    { watch: filter.parentId, keepPrevious: true },
  );
  const name = (row: Resource): ReactElement => (
    <Item
      leading={<ResourceIcon type={row.type} />}
      title={<Link to={hrefOf(row)}>{nameOf(row, me.id)}</Link>}
    />
  );
  const columns: Column<Resource>[] = [
    { header: 'Name', cell: name },
    ownerColumn,
    { header: 'Updated', width: 110, cell: (row) => <RelativeTime at={row.updatedAt} /> },
  ];
  const actions = (row: Resource): ReactElement => (
    <Menu trigger={<IconButton icon={Ellipsis} label="Actions" aria-label={`Actions for ${row.name}`} />}>
      <ResourceMenuItems resource={row} />
    </Menu>
  );
  return (
    <div>
      <Loaded query={resources}>
        {(rows) =>
          rows.length === 0 ? empty : <Table label={label} rows={rows} columns={columns} actions={actions} />
        }
      </Loaded>
      <LoadMore query={resources} />
    </div>
  );
}
