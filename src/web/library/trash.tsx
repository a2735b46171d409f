import { Ellipsis, RotateCcw, Trash2 } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Resource } from '../../common/operations/resources.ts';
import { api, useAction, usePagedApi } from '../api/index.ts';
import { ResourceIcon, restoreResource } from '../shell/index.ts';
import {
  askToConfirm,
  type Column,
  EmptyState,
  IconButton,
  Item,
  Loaded,
  LoadMore,
  Menu,
  MenuItem,
  RelativeTime,
  Table,
} from '../ui/index.ts';
import styles from './library.module.css';
import { ownerColumn } from './resource-list.tsx';

const KEPT = 'What you move to the trash is kept for 30 days, then deleted for good.';

const COLUMNS: Column<Resource>[] = [
  { header: 'Name', cell: (row) => <Item leading={<ResourceIcon type={row.type} />} title={row.name} /> },
  ownerColumn,
  { header: 'Trashed', width: 110, cell: ({ trashedAt }) => trashedAt && <RelativeTime at={trashedAt} /> },
];

export function Trash(): ReactElement {
  const trash = usePagedApi(api.resources.list, { view: 'trash' });
  return (
    <Loaded query={trash}>
      {(rows) =>
        rows.length === 0 ? (
          <EmptyState icon={Trash2} title="The trash is empty" description={KEPT} />
        ) : (
          <>
            <Table
              label="Trash"
              rows={rows}
              columns={COLUMNS}
              actions={(row) => <TrashMenu resource={row} />}
            />
            <LoadMore query={trash} />
            <p className={styles.note}>{KEPT}</p>
          </>
        )
      }
    </Loaded>
  );
}

function TrashMenu({ resource }: { resource: Resource }): ReactElement {
  const purge = useAction(api.resources.purge);

  async function askAndPurge(): Promise<void> {
    const title = `Delete “${resource.name}” for good?`;
    const description = `The ${resource.type} and everything in it will be gone for everyone. This cannot be undone.`;
    if (await askToConfirm({ title, description, confirmLabel: 'Delete for good' }))
      purge.mutate({ id: resource.id });
  }

  return (
    <Menu
      trigger={<IconButton icon={Ellipsis} label="Actions" aria-label={`Actions for ${resource.name}`} />}
    >
      <MenuItem icon={RotateCcw} onSelect={() => restoreResource(resource)}>
        Restore
      </MenuItem>
      <MenuItem icon={Trash2} danger onSelect={askAndPurge}>
        Delete for good…
      </MenuItem>
    </Menu>
  );
}
