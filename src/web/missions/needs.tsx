// The top of a mission's page: what it waits for a person to do, each with its action.
import { Link } from '@tanstack/react-router';
import { Play, Undo2 } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import type { Mission, MissionNeed } from '../../common/operations/missions.ts';
import { hrefOf } from '../shell/index.ts';
import { Button, Callout, type Tone } from '../ui/index.ts';
import { approveMission } from './approval-dialog.tsx';
import { RunLink } from './links.tsx';
import styles from './missions.module.css';
import { LeaveToOutsider, OutsideNotice } from './outside.tsx';
import { usePlace } from './place.ts';
import { Deliver, Delivered } from './review/delivery.tsx';
import { halt, Rebuild, replaceIntegrator, retryTask, TaskActions } from './steering.tsx';
import { useRights } from './use-mission.ts';

const TONES: Partial<Record<MissionNeed['kind'], Tone>> = {
  approval: 'accent',
  delivery: 'success',
  failure: 'danger',
  integrator: 'danger',
  verification: 'danger',
};

export function Needs({ mission }: { mission: Mission }): ReactElement {
  const { revise } = useRights(mission);
  const needs = mission.needs.filter(({ kind }) => kind !== 'approval' || mission.tasks.length > 0);
  return (
    <section className={styles.needs} aria-label="What it needs">
      {needs.map((need) => (
        <Notice
          key={`${need.kind} ${need.taskId} ${need.runId} ${need.message}`}
          tone={TONES[need.kind] ?? 'warning'}
          title={need.message}
          actions={<NeedActions mission={mission} need={need} />}
        >
          {need.kind === 'approval' && revisionEffectsOf(mission)}
        </Notice>
      ))}
      <Integrator mission={mission} />
      <Delivered mission={mission} />
      <OutsideNotice mission={mission} />
      {mission.state === 'cancelled' && (
        <Notice
          tone="neutral"
          title="This mission was cancelled."
          actions={
            revise && (
              <Button size="sm" onClick={() => halt(mission, 'revise')}>
                Reopen as a draft
              </Button>
            )
          }
        />
      )}
    </section>
  );
}

function Notice({
  actions,
  ...rest
}: {
  tone: Tone;
  title: string;
  actions: ReactNode;
  children?: ReactNode;
}): ReactElement {
  return (
    <Callout {...rest} className={styles.notice} action={<div className={styles.buttons}>{actions}</div>} />
  );
}

function NeedActions({ mission, need }: { mission: Mission; need: MissionNeed }): ReactNode {
  const { edit, launch, steer } = useRights(mission);
  const [, go] = usePlace();
  const task = mission.tasks.find(({ id }) => id === need.taskId);
  const run = need.runId && mission.workspace && <RunLink id={need.runId} />;
  switch (need.kind) {
    case 'questions':
      return (
        mission.document && (
          <Button size="sm" asChild>
            <Link to={hrefOf({ type: 'document', id: mission.document.id })} search={{ panel: 'decisions' }}>
              Answer
            </Link>
          </Button>
        )
      );
    case 'approval':
      return (
        edit && (
          <>
            <LeaveToOutsider mission={mission} />
            <Button size="sm" variant="primary" icon={Play} onClick={() => approveMission(mission.id)}>
              Approve…
            </Button>
          </>
        )
      );
    case 'review':
    case 'failure':
    case 'manual':
      return (
        task && (
          <>
            <Button size="sm" variant="ghost" onClick={() => go({ task: task.id })}>
              Details
            </Button>
            <TaskActions mission={mission} task={task} />
          </>
        )
      );
    case 'integrator':
      return (
        <>
          {run}
          {launch && <ReplaceIntegrator mission={mission} />}
        </>
      );
    case 'verification':
      return (
        <>
          {steer && (
            <Button size="sm" variant="primary" icon={Undo2} onClick={() => retryTask(mission)}>
              Send a task back…
            </Button>
          )}
          <Rebuild mission={mission} />
        </>
      );
    case 'held':
      return (
        mission.workspace && (
          <Button size="sm" asChild>
            <Link to={hrefOf({ type: 'workspace', id: mission.workspace.id })} search={{ view: 'settings' }}>
              Workspace settings
            </Link>
          </Button>
        )
      );
    case 'rebuild':
      return <Rebuild mission={mission} isMain />;
    case 'delivery':
      return mission.candidate && <Deliver mission={mission} candidate={mission.candidate} />;
    default:
      return run;
  }
}

function ReplaceIntegrator({ mission }: { mission: Mission }): ReactElement {
  return (
    <Button size="sm" onClick={() => replaceIntegrator(mission)}>
      Replace the integrator…
    </Button>
  );
}

/** One that has failed is among the needs. */
function Integrator({ mission }: { mission: Mission }): ReactNode {
  const { launch } = useRights(mission);
  const { integrator, needs } = mission;
  if (!integrator || needs.some(({ kind }) => kind === 'integrator')) return null;
  const job =
    integrator.purpose === 'plan' ? 'breaking the objective down into tasks' : 'resolving a conflict';
  const actions = (
    <>
      {mission.workspace && <RunLink id={integrator.runId} />}
      {launch && <ReplaceIntegrator mission={mission} />}
    </>
  );
  return (
    <Notice tone="accent" title={`An integrator is ${job}.`} actions={actions}>
      {integrator.files.join(', ')}
    </Notice>
  );
}

const EFFECTS = {
  kept: 'kept as done',
  affected: 'affected by the edits, and done again',
  unfinished: 'unfinished, and started again',
  new: 'new',
};

export function revisionEffectsOf({ tasks }: Mission): string | false {
  const counts = Object.entries(EFFECTS).flatMap(([effect, words]) => {
    const { length } = tasks.filter((task) => task.effect === effect);
    return length > 0 ? `${length} ${words}` : [];
  });
  return counts.length > 0 && `In this revision: ${counts.join('; ')}.`;
}
