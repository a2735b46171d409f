import { Link } from '@tanstack/react-router';
import type { ReactElement, ReactNode } from 'react';
import { LIBRARY_TYPES } from '../../common/access/actions.ts';
import type { Resource, SearchHit } from '../../common/operations/resources.ts';
import { api, useMe, usePagedApi } from '../api/index.ts';
import {
  hrefOf,
  nameOf,
  OWNER_COLUMN,
  passageSearch,
  ResourceIcon,
  ResourceTable,
  Snippet,
} from '../shell/index.ts';
import { type Column, Item, RelativeTime } from '../ui/index.ts';

interface ResourceListProps {
  label: string;
  filter: Parameters<typeof api.resources.list>[0];
  empty: ReactNode;
}

export function ResourceList({ label, filter, empty }: ResourceListProps): ReactElement {
  const resources = usePagedApi(
    api.resources.list,
    { types: [...LIBRARY_TYPES], ...filter },
    { watch: filter.parentId, keepPrevious: true },
  );
  return <ResourceTable label={label} query={resources} columns={useColumns()} empty={empty} />;
}

export function HitList({ search, empty }: { search: string; empty: ReactNode }): ReactElement {
  const hits = usePagedApi(
    api.resources.search,
    { text: search, types: [...LIBRARY_TYPES] },
    { keepPrevious: true },
  );
  return <ResourceTable label="Search results" query={hits} columns={useColumns(search)} empty={empty} />;
}

function useColumns(search = ''): Column<Resource & Partial<SearchHit>>[] {
  const me = useMe();
  const name = (row: Resource & Partial<SearchHit>): ReactElement => (
    <Item
      leading={<ResourceIcon type={row.type} />}
      title={
        <Link to={hrefOf(row)} search={passageSearch(row, search)}>
          {nameOf(row, me.id)}
        </Link>
      }
      description={row.snippet && <Snippet text={row.snippet} search={search} />}
    />
  );
  return [
    { header: 'Name', cell: name },
    OWNER_COLUMN,
    { header: 'Updated', width: 110, cell: (row) => <RelativeTime at={row.updatedAt} /> },
  ];
}
