import type { ReactElement } from 'react';
import { api, useApi } from '../api/index.ts';
import { ResourcePage } from '../shell/index.ts';
import { FolderContents } from './folder-contents.tsx';
import { ImportZone } from './importing.tsx';
import { NewMenu } from './new-menu.tsx';

export function FolderPage({ id }: { id: string }): ReactElement {
  const folder = useApi(api.resources.get, { id });
  const mayAdd = folder.isSuccess && folder.data.actions.includes('edit');
  return (
    <ImportZone folderId={id} disabled={!mayAdd}>
      <ResourcePage id={id} layout="wide" controls={mayAdd && <NewMenu folderId={id} />}>
        <FolderContents folderId={id} mayAdd={mayAdd} />
      </ResourcePage>
    </ImportZone>
  );
}
