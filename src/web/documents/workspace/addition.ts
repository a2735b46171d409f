import { GitBranch } from 'lucide-react';
import { lazy } from 'react';
import type { Panel } from '../additions.ts';

export const WORKSPACE_PANEL: Panel = {
  name: 'workspace',
  label: 'Workspace',
  icon: GitBranch,
  Component: lazy(async () => ({ default: (await import('./panel.tsx')).WorkspacePanel })),
};
