import { FolderOpen } from 'lucide-react';
import type { ReactElement } from 'react';
import { EmptyState } from '../ui/index.ts';
import { StartButtons } from './new-menu.tsx';
import { ResourceList } from './resource-list.tsx';

export function FolderContents({ folderId, mayAdd }: { folderId: string; mayAdd: boolean }): ReactElement {
  const description = mayAdd
    ? 'Start something here, or drop files to import them.'
    : 'What is added here will appear for you too.';
  const empty = (
    <EmptyState icon={FolderOpen} title="This folder is empty" description={description}>
      {mayAdd && <StartButtons folderId={folderId} />}
    </EmptyState>
  );
  return <ResourceList label="Contents" filter={{ parentId: folderId }} empty={empty} />;
}
