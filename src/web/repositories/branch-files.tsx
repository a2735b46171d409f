import type { ReactElement } from 'react';
import type { Workspace } from '../../common/operations/workspaces.ts';
import { isReservedBranch } from '../../common/repositories/refs.ts';
import { FileBrowser } from '../files/index.ts';
import { BranchPicker } from './history.tsx';
import styles from './workspace.module.css';

interface BranchFilesProps {
  workspace: Workspace;
  branch: string;
  onPick(branch: string): void;
}

export function BranchFiles({ workspace, branch, onPick }: BranchFilesProps): ReactElement {
  return (
    <FileBrowser
      className={styles.files}
      where={{ workspaceId: workspace.id, branch }}
      label={workspace.name}
      canWrite={workspace.actions.includes('push') && !isReservedBranch(branch)}
      isRunning={false}
      heading={<BranchPicker workspace={workspace} branch={branch} onPick={onPick} />}
    />
  );
}
