import { History } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Resource } from '../../common/operations/resources.ts';
import { MenuItem, MenuSeparator } from '../ui/index.ts';
import { usePlace } from './side-panel.tsx';

export function NotebookMenuItems({ resource }: { resource: Resource }): ReactElement {
  const [, go] = usePlace();
  const mayEdit = resource.actions.includes('edit');
  return (
    <>
      {mayEdit && (
        <MenuItem icon={History} onSelect={() => go({ panel: 'history' })}>
          History
        </MenuItem>
      )}
      <MenuSeparator />
    </>
  );
}
