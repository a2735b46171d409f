import type { ReactElement } from 'react';
import type { Workspace } from '../../common/operations/workspaces.ts';
import { RunLimitsSection, SandboxSection, SetupSection, VariablesSection } from '../runs/index.ts';
import { MirrorSection } from './mirror-section.tsx';

/** One `Section` for each topic. Whoever may view the workspace reads them, and `manage` changes them. */
export function WorkspaceSettings({ workspace }: { workspace: Workspace }): ReactElement {
  return (
    <div>
      <MirrorSection workspace={workspace} />
      <VariablesSection workspace={workspace} />
      <SetupSection workspace={workspace} />
      <RunLimitsSection workspace={workspace} />
      <SandboxSection workspace={workspace} />
    </div>
  );
}
