import { useNavigate, useSearch } from '@tanstack/react-router';
import {
  ClipboardList,
  Files,
  GitBranch,
  GitCommitHorizontal,
  Play,
  Route,
  Settings,
  SquareTerminal,
} from 'lucide-react';
import { lazy, type ReactElement, Suspense } from 'react';

import type { Workspace } from '../../common/operations/workspaces.ts';
import { api, useApi } from '../api/index.ts';
import { WorkspaceMissions } from '../missions/index.ts';
import { Board, launchRun, StartReminder } from '../runs/index.ts';
import { HeaderControls, ResourcePage } from '../shell/index.ts';
import { Button, EmptyState, Loaded, SkeletonRows, TabPanel, Tabs } from '../ui/index.ts';
import { CloneButton } from './clone-button.tsx';
import { Branches, Commits } from './history.tsx';
import { ImportReview } from './import-review.tsx';
import { MirrorStatus } from './mirror-status.tsx';
import { FailedImport, Importing, PushInstructions } from './set-up.tsx';
import styles from './workspace.module.css';
import { WorkspaceSettings } from './workspace-settings.tsx';

const BranchFiles = lazy(async () => ({ default: (await import('./branch-files.tsx')).BranchFiles }));

const WorkspaceTasks = lazy(async () => ({
  default: (await import('../schedules/saved-tasks.tsx')).WorkspaceTasks,
}));

const VIEWS = [
  { value: 'runs', label: 'Runs', icon: SquareTerminal },
  { value: 'missions', label: 'Missions', icon: Route },
  { value: 'tasks', label: 'Saved tasks', icon: ClipboardList },
  { value: 'files', label: 'Files', icon: Files },
  { value: 'branches', label: 'Branches', icon: GitBranch },
  { value: 'commits', label: 'Commits', icon: GitCommitHorizontal },
  { value: 'settings', label: 'Settings', icon: Settings },
] as const;

interface Search {
  view?: string;
  branch?: string;
}

export function WorkspacePage({ id }: { id: string }): ReactElement {
  const workspace = useApi(api.workspaces.get, { id }, { watch: id });
  return (
    <ResourcePage id={id} layout="wide">
      <StartReminder />
      <Loaded query={workspace}>{bodyOf}</Loaded>
    </ResourcePage>
  );
}

function bodyOf(workspace: Workspace): ReactElement {
  if (workspace.state === 'importing') return <Importing workspace={workspace} />;
  if (workspace.state === 'failed') return <FailedImport workspace={workspace} />;
  return workspace.empty ? <Empty workspace={workspace} /> : <Overview workspace={workspace} />;
}

function Empty({ workspace }: { workspace: Workspace }): ReactElement {
  const { id } = workspace;
  return (
    <Loaded query={useApi(api.mirrors.get, { id }, { watch: id })}>
      {(mirror) =>
        mirror.state === 'unreviewed' ? (
          <ImportReview workspace={workspace} mirror={mirror} />
        ) : (
          <PushInstructions workspace={workspace} />
        )
      }
    </Loaded>
  );
}

function Overview({ workspace }: { workspace: Workspace }): ReactElement {
  const navigate = useNavigate();
  const search: Search = useSearch({ strict: false });
  const view = VIEWS.find(({ value }) => value === search.view)?.value ?? 'runs';
  const show = (next: Search): unknown => navigate({ to: '.', search: next });
  const branch = String(search.branch ?? workspace.baseBranch);
  const showCommits = (picked: string): unknown => show({ view: 'commits', branch: picked });

  const launch = workspace.actions.includes('launch') && (
    <Button
      variant="primary"
      icon={Play}
      aria-label="Launch a run"
      onClick={() => launchRun({ workspaceId: workspace.id })}
    >
      Launch
    </Button>
  );
  const noRuns = (
    <EmptyState
      icon={SquareTerminal}
      title="No runs yet"
      description={`A run starts from ${workspace.baseBranch}, and publishes its work to a branch of its own.`}
    >
      {launch}
    </EmptyState>
  );
  return (
    <>
      <HeaderControls>
        {launch}
        <CloneButton workspace={workspace} />
      </HeaderControls>
      <MirrorStatus workspace={workspace} />
      <Tabs label="Workspace" options={VIEWS} value={view} onChange={(next) => show({ view: next })}>
        <TabPanel value="runs" className={styles.panel}>
          <Board workspaceId={workspace.id} empty={noRuns} />
        </TabPanel>
        <TabPanel value="missions" className={styles.panel}>
          <WorkspaceMissions workspace={workspace} />
        </TabPanel>
        <TabPanel value="tasks" className={styles.panel}>
          <Suspense>
            <WorkspaceTasks workspace={workspace} />
          </Suspense>
        </TabPanel>
        <TabPanel value="files" className={styles.panel}>
          <Suspense fallback={<SkeletonRows />}>
            <BranchFiles
              workspace={workspace}
              branch={branch}
              onPick={(picked) => show({ view: 'files', branch: picked })}
            />
          </Suspense>
        </TabPanel>
        <TabPanel value="branches" className={styles.panel}>
          <Branches workspace={workspace} />
        </TabPanel>
        <TabPanel value="commits" className={styles.panel}>
          <Commits workspace={workspace} branch={branch} onPick={showCommits} />
        </TabPanel>
        <TabPanel value="settings" className={styles.panel}>
          <WorkspaceSettings workspace={workspace} />
        </TabPanel>
      </Tabs>
    </>
  );
}
