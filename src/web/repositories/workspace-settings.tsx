import type { ReactElement } from 'react';
import type { Workspace } from '../../common/operations/workspaces.ts';
import { RunLimitsSection } from '../runs/index.ts';

/** One `Section` for each topic. Whoever may view the workspace reads them, and `manage` changes them. */
export function WorkspaceSettings({ workspace }: { workspace: Workspace }): ReactElement {
  return (
    <div>
      <RunLimitsSection workspace={workspace} />
    </div>
  );
}
