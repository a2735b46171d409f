import {
  Archive,
  ArchiveRestore,
  CircleSlash,
  Download,
  GitBranch,
  OctagonX,
  Pause,
  Play,
  RotateCw,
  ScrollText,
  UserRoundPlus,
} from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import type { Run } from '../../common/operations/runs.ts';
import { isLive } from '../../common/runs/states.ts';
import { api, useAction, useApi } from '../api/index.ts';
import { OpenInEditor } from '../ssh/index.ts';
import { askToConfirm, Button, download, IconButton, MenuItem, toast } from '../ui/index.ts';
import { launchRun } from './launch-dialog.tsx';
import { maySteer } from './permissions.ts';
import { handOver } from './run-hand-over.tsx';
import { showSetup } from './run-setup.tsx';

function mayEnd(run: Run): boolean {
  return run.actions.includes('manage') || run.actions.includes('steer');
}

function isSettled(run: Run): boolean {
  return !isLive(run.state) && !run.unpublished;
}

export function RunButtons({ run }: { run: Run }): ReactElement {
  const pause = useAction(run.paused ? api.runs.resume : api.runs.pause);
  const reopen = useAction(api.runs.reopen);
  const isAtWork = (run.state === 'running' || run.state === 'needs-attention') && !run.ending;
  const isCutShort = run.state === 'interrupted' || run.state === 'failed';
  return (
    <>
      {maySteer(run) && isAtWork && !run.paused && <OpenInEditor runId={run.id} />}
      {mayEnd(run) && isAtWork && (
        <IconButton
          icon={run.paused ? Play : Pause}
          label={run.paused ? 'Resume' : 'Pause'}
          loading={pause.isPending}
          onClick={() => pause.mutate({ id: run.id })}
        />
      )}
      {maySteer(run) && isSettled(run) && isCutShort && (
        <Button loading={reopen.isPending} onClick={() => reopen.mutate({ id: run.id })}>
          Relaunch
        </Button>
      )}
      <CloseButton run={run} />
    </>
  );
}

function SettledMenuItems({ run }: { run: Run }): ReactElement {
  const target = { id: run.id };
  const reopen = useAction(api.runs.reopen);
  const abandon = useAction(api.runs.abandon);
  const unarchive = useAction(api.runs.unarchive);
  const archive = useAction(api.runs.archive, {
    onSuccess: () =>
      toast('Run archived', { action: { label: 'Undo', run: () => unarchive.mutate(target) } }),
  });
  return (
    <>
      {maySteer(run) && (
        <MenuItem icon={Play} onSelect={() => reopen.mutate(target)}>
          Reopen
        </MenuItem>
      )}
      <MenuItem
        icon={run.archived ? ArchiveRestore : Archive}
        onSelect={() => (run.archived ? unarchive : archive).mutate(target)}
      >
        {run.archived ? 'Unarchive' : 'Archive'}
      </MenuItem>
      {run.state !== 'merged' && run.state !== 'abandoned' && (
        <MenuItem icon={CircleSlash} onSelect={() => abandon.mutate(target)}>
          Mark as abandoned
        </MenuItem>
      )}
    </>
  );
}

function CloseButton({ run }: { run: Run }): ReactNode {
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
  return (
    <Button variant="primary" loading={close.isPending || run.ending} onClick={confirmThenClose}>
      {run.unpublished ? 'Publish again' : 'Close run'}
    </Button>
  );
}

export function RunMenuItems({ run }: { run: Run }): ReactElement {
  const kill = useAction(api.runs.kill);
  const workspace = useApi(api.workspaces.get, { id: run.workspace.id });
  const agent = run.role !== 'check' && { agentId: run.agent.id, mode: run.mode };
  const again = { workspaceId: run.workspace.id, task: run.task, ...agent };

  const confirmThenKill = async (): Promise<void> => {
    const question = {
      title: 'Kill this run?',
      description: 'The sandbox stops at once. What the agent has written is published as unfinished work.',
      confirmLabel: 'Kill run',
    };
    if (await askToConfirm(question)) kill.mutate({ id: run.id });
  };
  const confirmThenDiscard = async (): Promise<void> => {
    const question = {
      title: 'Discard the unpublished work?',
      description: "The run's checkout is deleted for good, with every change that the agent made in it.",
      confirmLabel: 'Discard',
    };
    if (await askToConfirm(question)) kill.mutate({ id: run.id, discard: true });
  };
  const { setup } = run;
  const mayLaunch = workspace.data?.actions.includes('launch');
  return (
    <>
      {mayLaunch && run.commit && (
        <MenuItem icon={GitBranch} onSelect={() => launchRun({ ...again, base: run.branch, task: '' })}>
          Launch from its branch…
        </MenuItem>
      )}
      {mayLaunch && !run.role && (
        <MenuItem icon={RotateCw} onSelect={() => launchRun({ ...again, base: run.baseBranch })}>
          Launch again…
        </MenuItem>
      )}
      {mayEnd(run) && isSettled(run) && <SettledMenuItems run={run} />}
      {run.actions.includes('manage') && !run.role && (
        <MenuItem icon={UserRoundPlus} onSelect={() => handOver(run)}>
          Hand over…
        </MenuItem>
      )}
      {setup && (
        <MenuItem icon={ScrollText} onSelect={() => showSetup(setup)}>
          Set-up output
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
      {run.unpublished && run.actions.includes('delete') && (
        <MenuItem icon={OctagonX} danger onSelect={confirmThenDiscard}>
          Discard work…
        </MenuItem>
      )}
    </>
  );
}
