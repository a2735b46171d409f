import type { ReactElement } from 'react';
import type { Resource } from '../../common/operations/resources.ts';
import { api, useApi } from '../api/index.ts';
import { ResourcePage } from '../shell/index.ts';
import { FolderContents } from './folder-contents.tsx';
import { ImportZone } from './importing.tsx';
import { NewMenu } from './new-menu.tsx';

function takesMore(folder: Resource | undefined): boolean {
  return folder?.trashedAt === null && folder.actions.includes('edit');
}

export function FolderPage({ id }: { id: string }): ReactElement {
  const mayAdd = takesMore(useApi(api.resources.get, { id }).data);
  return (
    <ImportZone folderId={id} disabled={!mayAdd}>
      <ResourcePage id={id} layout="wide" controls={mayAdd && <NewMenu folderId={id} />}>
        <FolderContents folderId={id} mayAdd={mayAdd} />
      </ResourcePage>
    </ImportZone>
  );
}
