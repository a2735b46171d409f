import { Download } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Workspace } from '../../common/operations/workspaces.ts';
import { SshCloneCommand } from '../ssh/index.ts';
import { Button, CopyField, Popover } from '../ui/index.ts';
import { cloneUrlOf, TokenHint } from './set-up.tsx';
import styles from './workspace.module.css';

export function CloneButton({ workspace }: { workspace: Workspace }): ReactElement {
  const folder = folderOf(workspace);
  const trigger = (
    <Button icon={Download} aria-label="Clone">
      <span className={styles.wideOnly}>Clone</span>
    </Button>
  );
  return (
    <Popover
      trigger={trigger}
      label="Clone"
      align="end"
      className={styles.clone}
      onOpenAutoFocus={focusPanel}
    >
      <CopyField label="clone command" value={`git clone ${cloneUrlOf(workspace)} ${folder}`} />
      <TokenHint />
      <SshCloneCommand workspaceId={workspace.id} folder={folder} />
    </Popover>
  );
}

/** The focus on its first button would open that one's tooltip. */
function focusPanel(event: Event): void {
  event.preventDefault();
  (event.target as HTMLElement).focus();
}

/** The name as a folder's, with nothing that a shell would act on. */
function folderOf({ name }: Workspace): string {
  const words = name.toLowerCase().match(/[\p{L}\p{N}_]+/gu);
  return words?.join('-') ?? 'workspace';
}
