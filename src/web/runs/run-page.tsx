import { useNavigate, useSearch } from '@tanstack/react-router';
import { FileDiff, Files, MessagesSquare, SquareTerminal } from 'lucide-react';
import { lazy, type ReactElement, Suspense } from 'react';
import type { Run } from '../../common/operations/runs.ts';
import { api, invalidate, useApi, useWatch } from '../api/index.ts';
import { HeaderControls, ResourcePage } from '../shell/index.ts';
import { cx, Loaded, SkeletonRows, TabPanel, Tabs } from '../ui/index.ts';
import { RunButtons, RunMenuItems } from './run-actions.tsx';
import { RunComposer } from './run-composer.tsx';
import { RunDetails } from './run-details.tsx';
import { RunOutcome } from './run-outcome.tsx';
import styles from './run-page.module.css';
import { SetupOutput } from './run-setup.tsx';
import { LineCounts, RunStateBadge } from './run-state.tsx';
import { useRunDiff } from './use-run-diff.ts';

const RunTerminal = lazy(async () => ({ default: (await import('./run-terminal.tsx')).RunTerminal }));
const Changes = lazy(async () => ({ default: (await import('./changes.tsx')).Changes }));
const RunFiles = lazy(async () => ({ default: (await import('./run-files.tsx')).RunFiles }));
const Conversation = lazy(async () => ({
  default: (await import('./conversation/conversation.tsx')).Conversation,
}));

type View = 'conversation' | 'terminal' | 'changes' | 'files';

const CONVERSATION_TAB = { value: 'conversation', label: 'Conversation', icon: MessagesSquare } as const;

export function RunPage({ id }: { id: string }): ReactElement {
  const run = useApi(api.runs.get, { id }, { watch: id });
  return (
    <ResourcePage id={id} menuItems={run.data && <RunMenuItems run={run.data} />}>
      <Loaded query={run}>{(loaded) => <OpenRun run={loaded} />}</Loaded>
    </ResourcePage>
  );
}

function OpenRun({ run }: { run: Run }): ReactElement {
  const navigate = useNavigate();
  // Its place in the queue moves when other runs do.
  useWatch(run.state === 'queued' ? run.workspace.id : undefined, () =>
    invalidate(api.runs.get, { id: run.id }),
  );
  const search: { view?: string } = useSearch({ strict: false });
  const firstView = run.mode === 'enhanced' ? 'conversation' : 'terminal';
  const view: View =
    (['changes', 'terminal', 'files'] as const).find((name) => name === search.view) ?? firstView;
  const diff = useRunDiff(run, view === 'changes');
  const show = (next: View): void => {
    void navigate({ to: '.', search: next === firstView ? {} : { view: next }, replace: true });
  };
  const isAskingInView =
    view === 'conversation' && (run.attention === 'input' || run.attention === 'permission');
  const stats = diff.data?.stats ?? run.stats;
  const changes = <>Changes {stats && <LineCounts {...stats} />}</>;

  return (
    <>
      <HeaderControls>
        <RunStateBadge run={run} />
        <RunButtons run={run} />
      </HeaderControls>
      {!isAskingInView && <RunOutcome run={run} />}
      <Tabs<View>
        label="Run"
        className={styles.tabs}
        value={view}
        onChange={show}
        options={[
          ...(run.mode === 'enhanced' ? [CONVERSATION_TAB] : []),
          { value: 'terminal', label: 'Terminal', icon: SquareTerminal },
          { value: 'changes', label: changes, icon: FileDiff },
          { value: 'files', label: 'Files', icon: Files },
        ]}
      >
        <TabPanel value="conversation" tabIndex={-1} className={cx(styles.overview, styles.conversation)}>
          <Suspense fallback={<SkeletonRows />}>
            <Conversation key={run.id} run={run} />
          </Suspense>
          <RunDetails run={run} />
        </TabPanel>
        <TabPanel value="terminal" forceMount tabIndex={-1} className={styles.overview}>
          <div className={styles.terminal}>
            {run.setup && run.step?.name === 'setup' ? (
              <SetupOutput {...run.setup} />
            ) : (
              <Suspense>
                <RunTerminal key={run.attempt} run={run} />
              </Suspense>
            )}
          </div>
          <RunDetails run={run} />
        </TabPanel>
        <TabPanel value="changes" tabIndex={-1} className={styles.changes}>
          <Suspense fallback={<SkeletonRows />}>
            <Loaded query={diff}>{(loaded) => <Changes diff={loaded} run={run} />}</Loaded>
          </Suspense>
        </TabPanel>
        <TabPanel value="files" tabIndex={-1} className={styles.files}>
          <Suspense fallback={<SkeletonRows />}>
            <RunFiles run={run} />
          </Suspense>
        </TabPanel>
      </Tabs>
      <RunComposer key={run.id} run={run} />
    </>
  );
}
