import { Download, FileCheck, FileDown } from 'lucide-react';
import { type ReactElement, useRef } from 'react';
import { SCHEMA_VERSION } from '../../common/documents/format.ts';
import type { Resource } from '../../common/operations/resources.ts';
import { api, useAction } from '../api/index.ts';
import { StoredImagesItem } from '../attachments/stored-images.tsx';
import { useMissionsOf } from '../missions/document/use-missions.ts';
import { type OpenRoom, Room } from '../rooms/index.ts';
import { ResourcePage } from '../shell/index.ts';
import { download, MenuItem, toast } from '../ui/index.ts';
import { Sheet } from './sheet.tsx';

/** How long an export waits for unsaved edits before it says so. */
const QUIET_WAIT_MS = 1000;

interface Export {
  name: string;
  canonical?: boolean;
  records?: boolean;
}

export function DocumentPage({ id }: { id: string }): ReactElement {
  const room = useRef<OpenRoom>(undefined);
  const { locking } = useMissionsOf(id);
  const exporting = useAction(async ({ name, ...form }: Export) => {
    const notice = setTimeout(() => toast('The export will start once your edits are saved.'), QUIET_WAIT_MS);
    await Promise.resolve(room.current?.whenSaved()).finally(() => clearTimeout(notice));
    const response = await api.documents.export({ id, ...form });
    download(await response.blob(), `${name}.md`);
  });
  const menuItems = ({ name, actions }: Resource): ReactElement => (
    <>
      <MenuItem icon={Download} onSelect={() => exporting.mutate({ name })}>
        Export as Markdown
      </MenuItem>
      <MenuItem icon={FileCheck} onSelect={() => exporting.mutate({ name, records: true })}>
        Export with decisions and evidence
      </MenuItem>
      <MenuItem icon={FileDown} onSelect={() => exporting.mutate({ name, canonical: true })}>
        Export as Markdown, reformatted
      </MenuItem>
      {actions.includes('edit') && <StoredImagesItem id={id} />}
    </>
  );
  return (
    <ResourcePage id={id} isLocked={locking !== undefined} menuItems={menuItems}>
      {(resource) => (
        <Room id={id} schemaVersion={SCHEMA_VERSION} mayComment={resource.actions.includes('comment')}>
          {(open) => {
            room.current = open;
            return <Sheet key={String(open.canEdit)} resource={resource} room={open} />;
          }}
        </Room>
      )}
    </ResourcePage>
  );
}
