import { Link } from '@tanstack/react-router';
import type { ReactElement, ReactNode } from 'react';
import { LIBRARY_TYPES } from '../../common/access/actions.ts';
import type { Resource } from '../../common/operations/resources.ts';
import { api, useMe, usePagedApi } from '../api/index.ts';
import { hrefOf, nameOf, OWNER_COLUMN, ResourceIcon, ResourceTable } from '../shell/index.ts';
import { type Column, Item, RelativeTime } from '../ui/index.ts';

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
    OWNER_COLUMN,
    { header: 'Updated', width: 110, cell: (row) => <RelativeTime at={row.updatedAt} /> },
  ];
  return <ResourceTable label={label} query={resources} columns={columns} empty={empty} />;
}
