import { Link } from '@tanstack/react-router';
import { type ReactElement, type ReactNode, useState } from 'react';
import { inOrder } from '../../common/missions/graph.ts';
import type { Mission } from '../../common/operations/missions.ts';
import { formatSeconds } from '../../common/runs/amounts.ts';
import { countOf } from '../../common/words.ts';
import { api, invalidate, useAction, useApi } from '../api/index.ts';
import { joinCommand } from '../runs/command-line.ts';
import { hrefOf } from '../shell/index.ts';
import { Button, Callout, Dialog, FormDialog, Loaded, openDialog, SkeletonRows } from '../ui/index.ts';
import { editSettings } from './editing/settings-dialog.tsx';
import { editTask } from './editing/task-dialog.tsx';
import styles from './missions.module.css';
import { StateBadge, viewOfTask } from './states.tsx';
import { TaskBrief } from './task-brief.tsx';
import { useMission, useRights, useTarget, useWorkspace } from './use-mission.ts';

const TITLE = 'Approve this mission';

export function approveMission(id: string): void {
  openDialog((close) => <ApprovalDialog id={id} onClose={close} />);
}

function ApprovalDialog({ id, onClose }: { id: string; onClose(): void }): ReactElement {
  const query = useMission(id);
  if (query.data && query.isFetchedAfterMount) return <Approval live={query.data} onClose={onClose} />;
  return (
    <Dialog title={TITLE} size="lg" onClose={onClose}>
      <Loaded query={query}>{() => <SkeletonRows />}</Loaded>
    </Dialog>
  );
}

/** What it shows, and binds, stays as it was until the person asks to see it anew. */
function Approval({ live, onClose }: { live: Mission; onClose(): void }): ReactElement {
  const obstacles = useObstacles(live);
  const [seen, setSeen] = useState(live);
  const [wasBlocked, setWasBlocked] = useState(false);
  if (wasBlocked !== obstacles.length > 0) {
    setWasBlocked(!wasBlocked);
    setSeen(live);
  }
  const { id, graphRevision, planRevision } = seen;
  const approve = useAction(api.missions.approve, { inlineError: true, onSuccess: onClose });
  const isOutdated = live.graphRevision !== graphRevision || live.planRevision !== planRevision;
  const refresh = (): void => {
    approve.reset();
    setSeen(live);
  };
  const submit = (): void =>
    approve.mutate(
      { id, graphRevision, planRevision: planRevision ?? undefined },
      { onError: () => invalidate(api.missions.get, { id }) },
    );
  if (obstacles.length > 0) {
    return (
      <Dialog
        title="This mission cannot be approved yet"
        onClose={onClose}
        footer={<Button onClick={onClose}>Close</Button>}
      >
        {obstacles.map(({ text, action }) => (
          <Callout key={text} tone="warning" action={action}>
            {text}
          </Callout>
        ))}
      </Dialog>
    );
  }
  return (
    <FormDialog
      title={TITLE}
      description="Approval binds exactly what is shown here, and starts the work."
      size="lg"
      submitLabel="Approve and start"
      disabled={isOutdated}
      pending={approve.isPending}
      error={isOutdated ? undefined : approve.error}
      onSubmit={() => approve.isPending || submit()}
      onClose={onClose}
    >
      {isOutdated && (
        <Callout
          tone="danger"
          title={`${live.graphRevision === graphRevision ? 'The document has' : 'Its tasks or settings have'} changed since you opened this.`}
          action={
            <Button size="sm" onClick={refresh}>
              Show it as it is now
            </Button>
          }
        />
      )}
      <Terms mission={seen} />
      <Consequences mission={seen} />
      <ol className={styles.folds} aria-label="Tasks">
        {inOrder(seen.tasks).map((task) => (
          <li key={task.id}>
            <details>
              <summary>
                {task.title} {task.effect && <StateBadge {...viewOfTask(task)} />}
              </summary>
              <TaskBrief mission={seen} task={task} />
            </details>
          </li>
        ))}
      </ol>
    </FormDialog>
  );
}

interface Obstacle {
  text: string;
  action?: ReactNode;
}

function useAgent({ agent }: Mission): { actions: string[]; headless: string[] | null } | undefined {
  return useApi(api.agents.get, { id: agent?.id ?? '' }, { enabled: agent !== null }).data;
}

function useObstacles(mission: Mission): Obstacle[] {
  const { workspace, agent, document, openQuestions, tasks } = mission;
  const { launch } = useRights(mission);
  const isWorkspaceKnown = useWorkspace(workspace?.id) !== undefined;
  const mayUseAgent = useAgent(mission)?.actions.includes('use') ?? true;
  const button = (label: string, run: () => void): ReactNode => (
    <Button size="sm" onClick={run}>
      {label}
    </Button>
  );
  const settings = button('Settings', () => editSettings(mission));
  const lacking = [
    !workspace && 'a workspace',
    !agent && 'an agent',
    !mission.verify && 'a verify command',
  ].filter((lack) => lack !== false);
  const obstacles = [
    tasks.length === 0 && { text: 'It has no tasks.', action: button('Add task', () => editTask(mission)) },
    lacking.length > 0 && {
      text: `It needs ${new Intl.ListFormat('en-GB').format(lacking)}.`,
      action: settings,
    },
    openQuestions > 0 && {
      text: `Its document has ${countOf(openQuestions, 'open question')}.`,
      action: document && (
        <Button size="sm" asChild>
          <Link to={hrefOf({ type: 'document', id: document.id })} search={{ panel: 'decisions' }}>
            Answer
          </Link>
        </Button>
      ),
    },
    ...tasks.map(
      (task) =>
        task.missingLinks.length > 0 && {
          text: `“${task.title}” links to a passage or decision that is no longer there.`,
          action: button('Edit task', () => editTask(mission, task)),
        },
    ),
    isWorkspaceKnown &&
      !launch && { text: `You may not launch runs in ${workspace?.name}. Someone who may must approve it.` },
    !mayUseAgent && { text: `You may not use the agent ${agent?.name}.`, action: settings },
  ];
  return obstacles.filter((obstacle) => obstacle !== false);
}

function Terms({ mission }: { mission: Mission }): ReactElement {
  const { workspace, document, tasks } = mission;
  const command = useAgent(mission)?.headless;
  const setup = useApi(api.setup.get, { id: workspace?.id ?? '' }).data?.script;
  const kept = tasks.filter(({ effect }) => effect === 'kept').length;
  return (
    <dl className={styles.terms}>
      {document && (
        <>
          <dt>Plan</dt>
          <dd>
            {document.name}, with its decisions and evidence, at revision{' '}
            <code>{mission.planRevision?.slice(0, 8)}</code>
          </dd>
        </>
      )}
      <dt>Graph</dt>
      <dd>
        {countOf(tasks.length, 'task')} at revision {mission.graphRevision}
        {kept > 0 && `, ${kept} already done`}, up to {mission.maxParallel} at once.{' '}
        {mission.review ? "A person accepts each task's work." : 'A clean exit is accepted.'}
      </dd>
      <dt>Target</dt>
      <dd>
        <code>{useTarget(mission)}</code> of {workspace?.name}
      </dd>
      <dt>Agent</dt>
      <dd>
        {mission.agent?.name}
        {command && <pre>{joinCommand(command)}</pre>}
      </dd>
      {setup && (
        <>
          <dt>Set-up</dt>
          <dd>
            <pre>{setup}</pre>
          </dd>
        </>
      )}
      <dt>Verify</dt>
      <dd>
        Within {formatSeconds(mission.verifyTimeoutSeconds)}
        <pre>{mission.verify}</pre>
      </dd>
    </dl>
  );
}

function Consequences({ mission: { document, workspace } }: { mission: Mission }): ReactElement {
  return (
    <Callout tone="accent" title="Its runs are yours, with your home and the logins in it.">
      {document &&
        `The plan is locked until the mission is delivered, revised or cancelled. Its linked passages, with their decisions and the first rows of their evidence, become readable by everyone who may view the runs of ${workspace?.name}. `}
      Nothing reaches the target until it is verified and a person delivers it.
    </Callout>
  );
}
