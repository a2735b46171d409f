import { Check, Download, OctagonX, RotateCw } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import type { Run } from '../../common/operations/runs.ts';
import { isLive } from '../../common/runs/states.ts';
import { api, useAction, useApi } from '../api/index.ts';
import { askToConfirm, Button, download, MenuItem } from '../ui/index.ts';
import { launchRun } from './launch-dialog.tsx';
import styles from './run-page.module.css';

function mayEnd(run: Run): boolean {
  return run.actions.includes('manage') || run.actions.includes('steer');
}

export function CloseButton({ run }: { run: Run }): ReactNode {
  const close = useAction(api.runs.close);
  if (!mayEnd(run) || !(isLive(run.state) || run.unpublished)) return null;

  const confirmThenClose = async (): Promise<void> => {
    const question = {
      title: 'Close this run?',
      description: `The agent stops, and everything in its checkout is published to ${run.branch}.`,
      confirmLabel: 'Close and publish',
      danger: false,
    };
    if (run.unpublished || (await askToConfirm(question))) close.mutate({ id: run.id });
  };
  const label = run.unpublished ? 'Publish again' : 'Close run';
  return (
    <Button
      variant="primary"
      icon={Check}
      aria-label={label}
      loading={close.isPending || run.ending}
      onClick={confirmThenClose}
    >
      <span className={styles.wideOnly}>{label}</span>
    </Button>
  );
}

export function RunMenuItems({ run }: { run: Run }): ReactElement {
  const kill = useAction(api.runs.kill);
  const workspace = useApi(api.workspaces.get, { id: run.workspace.id });
  const again = { workspaceId: run.workspace.id, agentId: run.agent.id, mode: run.mode, task: run.task };

  const confirmThenKill = async (): Promise<void> => {
    const question = {
      title: 'Kill this run?',
      description: 'The sandbox stops at once. What the agent has written is published as unfinished work.',
      confirmLabel: 'Kill run',
    };
    if (await askToConfirm(question)) kill.mutate({ id: run.id });
  };
  return (
    <>
      {workspace.data?.actions.includes('launch') && (
        <MenuItem icon={RotateCw} onSelect={() => launchRun({ ...again, base: run.baseBranch })}>
          Launch again…
        </MenuItem>
      )}
      <MenuItem icon={Download} onSelect={() => download(api.runs.logs.url({ id: run.id }))}>
        Download log
      </MenuItem>
      {mayEnd(run) && isLive(run.state) && (
        <MenuItem icon={OctagonX} danger onSelect={confirmThenKill}>
          Kill run…
        </MenuItem>
      )}
    </>
  );
}
