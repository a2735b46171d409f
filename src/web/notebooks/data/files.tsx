// The Data panel's tables: the notebook's own, and those linked to it.
import { useNavigate } from '@tanstack/react-router';
import {
  Download,
  Ellipsis,
  FileUp,
  Link2,
  Play,
  Plus,
  Settings2,
  Table2,
  Trash2,
  TriangleAlert,
  Unlink,
} from 'lucide-react';
import { memo, type ReactElement } from 'react';
import type { Table } from '../../../common/operations/tables.ts';
import { countOf } from '../../../common/words.ts';
import { api, useAction } from '../../api/index.ts';
import { ColumnList, openTableDialog, replaceFile, TreeItem } from '../../queries/index.ts';
import { hrefOf } from '../../shell/index.ts';
import { download, IconButton, Menu, MenuItem, MenuSeparator, openDialog, toast } from '../../ui/index.ts';
import { useSession } from '../session.ts';
import { LinkDialog } from './link-dialog.tsx';
import { showTable } from './uploads.tsx';

export function AddFileMenu({ tables, onUpload }: { tables: Table[]; onUpload(): void }): ReactElement {
  const session = useSession();
  const pick = (): void =>
    openDialog((close) => <LinkDialog session={session} present={tables} onClose={close} />);
  return (
    <Menu trigger={<IconButton size="sm" icon={Plus} label="Add a table" />}>
      <MenuItem icon={FileUp} onSelect={onUpload}>
        Upload a file…
      </MenuItem>
      <MenuItem icon={Link2} onSelect={pick}>
        Use a table from the Library…
      </MenuItem>
    </Menu>
  );
}

export const FileItem = memo(function FileItem({ table }: { table: Table }): ReactElement {
  const session = useSession();
  const { id, sqlName, actions } = table;
  const invalidates = [api.tables.list];
  const isLinked = table.parentId !== session.id;
  const navigate = useNavigate();
  const replace = useAction(replaceFile);
  const unlink = useAction(api.tables.unlink);
  const restore = useAction(api.resources.restore, { invalidates });
  const trash = useAction(api.resources.trash, {
    invalidates,
    onSuccess: () =>
      toast(`Moved ${sqlName} to the trash`, {
        action: { label: 'Undo', run: () => restore.mutate({ id }) },
      }),
  });
  const buttons = (
    <>
      {session.mayEdit && (
        <IconButton
          size="sm"
          icon={Play}
          label={`Query ${sqlName}`}
          onClick={() => showTable(session, { name: sqlName }, null)}
        />
      )}
      <Menu trigger={<IconButton size="sm" icon={Ellipsis} label={`Actions for ${sqlName}`} />}>
        <MenuItem icon={Settings2} onSelect={() => openTableDialog(table)}>
          Preview and settings…
        </MenuItem>
        <MenuItem icon={Table2} onSelect={() => navigate({ to: hrefOf(table) })}>
          Open its page
        </MenuItem>
        {actions.includes('edit') && (
          <MenuItem icon={FileUp} onSelect={() => replace.mutate(table)}>
            Replace the file…
          </MenuItem>
        )}
        <MenuItem icon={Download} onSelect={() => download(api.tables.download.url({ id }))}>
          Download
        </MenuItem>
        <MenuSeparator />
        {isLinked && session.mayEdit && (
          <MenuItem icon={Unlink} onSelect={() => unlink.mutate({ id, notebookId: session.id })}>
            Remove from this notebook
          </MenuItem>
        )}
        {!isLinked && actions.includes('delete') && (
          <MenuItem icon={Trash2} danger onSelect={() => trash.mutate({ id })}>
            Move to trash
          </MenuItem>
        )}
      </Menu>
    </>
  );
  const plain = isLinked ? <Link2 size={14} aria-label="Kept elsewhere" /> : <Table2 size={14} />;
  const icon = table.notes.length > 0 ? <TriangleAlert size={14} aria-label="Has notes" /> : plain;
  return (
    <TreeItem icon={icon} name={sqlName} detail={countOf(table.rowCount, 'row')} actions={buttons}>
      <ColumnList columns={table.columns} />
    </TreeItem>
  );
});
