import { CircleStop, Pause, Pencil, Play, Zap } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Schedule } from '../../common/operations/schedules.ts';
import { api, useAction, useApi, useMe } from '../api/index.ts';
import { StateBadge } from '../missions/states.tsx';
import { ResourcePage } from '../shell/index.ts';
import { Button, Callout, Loaded } from '../ui/index.ts';
import { Facts } from './facts.tsx';
import { History } from './history.tsx';
import { ReviewCallout } from './review.tsx';
import { editSchedule } from './schedule-dialog.tsx';
import styles from './schedules.module.css';
import { viewOf } from './states.tsx';

export function SchedulePage({ id }: { id: string }): ReactElement {
  const query = useApi(api.schedules.get, { id }, { watch: id });
  return (
    <ResourcePage id={id} layout="wide">
      <Loaded query={query}>{(schedule) => <Overview schedule={schedule} />}</Loaded>
    </ResourcePage>
  );
}

function Overview({ schedule }: { schedule: Schedule }): ReactElement {
  const { problem, behind, proposedBy } = schedule;
  const isOwn = schedule.owner.id === useMe().id;
  return (
    <>
      <div className={styles.title}>
        <h2>{schedule.description}</h2>
        <span role="status" aria-label="State">
          <StateBadge {...viewOf(schedule)} />
        </span>
        <Controls schedule={schedule} isOwn={isOwn} />
      </div>
      <Facts schedule={schedule} />
      {problem && (
        <Callout tone="warning" title={`It has paused. ${problem.message}`}>
          {problem.remedy} Resume it when that is put right.
        </Callout>
      )}
      {isOwn && (behind || proposedBy) && <ReviewCallout schedule={schedule} />}
      <History schedule={schedule} />
    </>
  );
}

function Controls({ schedule, isOwn }: { schedule: Schedule; isOwn: boolean }): ReactElement {
  const { id, paused, last } = schedule;
  const isRunning = last?.status === 'running';
  const toggle = useAction(paused ? api.schedules.resume : api.schedules.pause);
  const stop = useAction(api.schedules.stop);
  const run = useAction(api.schedules.run);
  return (
    <div className={styles.buttons}>
      {isOwn && (
        <Button icon={Pencil} onClick={() => editSchedule(schedule)}>
          Edit
        </Button>
      )}
      {(isOwn || !paused) && (
        <Button icon={paused ? Play : Pause} loading={toggle.isPending} onClick={() => toggle.mutate({ id })}>
          {paused ? 'Resume' : 'Pause'}
        </Button>
      )}
      {isRunning && (
        <Button icon={CircleStop} loading={stop.isPending} onClick={() => stop.mutate({ id })}>
          Stop
        </Button>
      )}
      {isOwn && !isRunning && (
        <Button variant="primary" icon={Zap} loading={run.isPending} onClick={() => run.mutate({ id })}>
          Run now
        </Button>
      )}
    </div>
  );
}
