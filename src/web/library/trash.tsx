import { RotateCcw, Trash2 } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Resource } from '../../common/operations/resources.ts';
import { api, useAction, usePagedApi } from '../api/index.ts';
import { OWNER_COLUMN, ResourceIcon, ResourceTable, restoreResource } from '../shell/index.ts';
import { askToConfirm, type Column, EmptyState, Item, MenuItem, RelativeTime } from '../ui/index.ts';
import styles from './library.module.css';

const KEPT = 'What you move to the trash is kept for 30 days, then deleted for good.';

const COLUMNS: Column<Resource>[] = [
  { header: 'Name', cell: (row) => <Item leading={<ResourceIcon type={row.type} />} title={row.name} /> },
  OWNER_COLUMN,
  { header: 'Trashed', width: 110, cell: ({ trashedAt }) => trashedAt && <RelativeTime at={trashedAt} /> },
];

export function Trash(): ReactElement {
  const trash = usePagedApi(api.resources.list, { view: 'trash' });
  const purge = useAction(api.resources.purge);
  return (
    <>
      <ResourceTable
        label="Trash"
        query={trash}
        columns={COLUMNS}
        menuItems={(row) => <TrashMenuItems resource={row} onPurge={() => purge.mutate({ id: row.id })} />}
        empty={<EmptyState icon={Trash2} title="The trash is empty" description={KEPT} />}
      />
      {Boolean(trash.data?.length) && <p className={styles.note}>{KEPT}</p>}
    </>
  );
}

function TrashMenuItems({ resource, onPurge }: { resource: Resource; onPurge(): void }): ReactElement {
  async function askAndPurge(): Promise<void> {
    const title = `Delete “${resource.name}” for good?`;
    const description = `The ${resource.type} and everything in it will be gone for everyone. This cannot be undone.`;
    if (await askToConfirm({ title, description, confirmLabel: 'Delete for good' })) onPurge();
  }

  return (
    <>
      <MenuItem icon={RotateCcw} onSelect={() => restoreResource(resource)}>
        Restore
      </MenuItem>
      <MenuItem icon={Trash2} danger onSelect={askAndPurge}>
        Delete for good…
      </MenuItem>
    </>
  );
}
