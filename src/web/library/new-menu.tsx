import { useNavigate } from '@tanstack/react-router';
import { FolderPlus, Plus, Upload } from 'lucide-react';
import { type ReactElement, use } from 'react';
import { api } from '../api/index.ts';
import { type Creator, Features, hrefOf, useCreate } from '../shell/index.ts';
import { Button, Menu, MenuItem, MenuSeparator, NameDialog, openDialog } from '../ui/index.ts';
import { useImporting } from './importing.tsx';

function useCreators(): Creator[] {
  return use(Features).flatMap((feature) => feature.creators ?? []);
}

export function NewMenu({ folderId }: { folderId: string }): ReactElement {
  const navigate = useNavigate();
  const create = useCreate(folderId);
  const importing = useImporting(folderId);

  function newFolder(): void {
    const save = async (name: string): Promise<void> =>
      navigate({ to: hrefOf(await api.folders.create({ name, folderId })) });
    openDialog((close) => <NameDialog title="New folder" submitLabel="Create" save={save} onClose={close} />);
  }

  return (
    <Menu
      trigger={
        <Button variant="primary" icon={Plus}>
          New
        </Button>
      }
    >
      {useCreators().map((creator) => (
        <MenuItem key={creator.label} icon={creator.icon} onSelect={() => create(creator)}>
          {creator.label}
        </MenuItem>
      ))}
      <MenuItem icon={FolderPlus} onSelect={newFolder}>
        Folder
      </MenuItem>
      <MenuSeparator />
      <MenuItem icon={Upload} onSelect={importing.pick}>
        Import files…
      </MenuItem>
    </Menu>
  );
}

/** The New menu laid out as buttons, for an empty view. */
export function StartButtons({ folderId }: { folderId: string }): ReactElement {
  const create = useCreate(folderId);
  const importing = useImporting(folderId);
  return (
    <>
      {useCreators()
        .filter((creator) => !creator.secondary)
        .map((creator) => (
          <Button key={creator.label} icon={creator.icon} onClick={() => create(creator)}>
            New {creator.label.toLowerCase()}
          </Button>
        ))}
      <Button icon={Upload} onClick={importing.pick}>
        Import files
      </Button>
    </>
  );
}
