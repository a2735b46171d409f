// How a mission and its tasks stand, in a word and a picture.
import {
  Circle,
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CircleSlash,
  CircleX,
  Eye,
  GitMerge,
  Hand,
  MessageSquare,
  Pencil,
  ShieldCheck,
  ShieldX,
} from 'lucide-react';
import type { ReactElement } from 'react';
import type { MissionState, TaskState } from '../../common/missions/states.ts';
import type { MissionSummary, MissionTask } from '../../common/operations/missions.ts';
import { countOf } from '../../common/words.ts';
import type { StateView } from '../runs/run-state.tsx';
import { Badge } from '../ui/index.ts';
import styles from './missions.module.css';

export const MISSION_VIEWS: Record<MissionState, StateView> = {
  planning: { label: 'Planning', tone: 'accent', icon: CircleDashed },
  draft: { label: 'Draft', tone: 'neutral', icon: Pencil },
  approved: { label: 'Approved', tone: 'accent', icon: CircleCheck },
  running: { label: 'At work', tone: 'accent', icon: CircleDot },
  verifying: { label: 'Verifying', tone: 'accent', icon: CircleDashed },
  unverified: { label: 'Verification failed', tone: 'danger', icon: ShieldX },
  verified: { label: 'Verified', tone: 'success', icon: ShieldCheck },
  delivering: { label: 'Delivering', tone: 'accent', icon: CircleDashed },
  delivered: { label: 'Delivered', tone: 'success', icon: GitMerge },
  claimed: { label: 'With an outside agent', tone: 'accent', icon: CircleDot },
  reported: { label: 'Reported done', tone: 'neutral', icon: MessageSquare },
  cancelled: { label: 'Cancelled', tone: 'neutral', icon: CircleSlash },
};

const TASK_VIEWS: Record<TaskState, StateView> = {
  waiting: { label: 'Waiting', tone: 'neutral', icon: CircleDashed },
  running: { label: 'Running', tone: 'accent', icon: CircleDot },
  review: { label: 'In review', tone: 'warning', icon: Eye },
  accepted: { label: 'Accepted', tone: 'success', icon: CircleCheck },
  failed: { label: 'Failed', tone: 'danger', icon: CircleX },
  manual: { label: 'Taken over', tone: 'warning', icon: Hand },
  blocked: { label: 'Blocked', tone: 'warning', icon: CircleAlert },
  reported: { label: 'Reported done', tone: 'neutral', icon: MessageSquare },
};

const EFFECT_VIEWS: Record<NonNullable<MissionTask['effect']>, StateView> = {
  new: { label: 'New', tone: 'accent', icon: Circle },
  kept: { label: 'Kept', tone: 'success', icon: CircleCheck },
  affected: { label: 'Affected', tone: 'warning', icon: CircleAlert },
  unfinished: { label: 'Unfinished', tone: 'neutral', icon: CircleDashed },
};

export function viewOfTask({ state, effect, run }: MissionTask): StateView {
  if (effect) return EFFECT_VIEWS[effect];
  if (!state) return { label: 'Not started', tone: 'neutral', icon: Circle };
  if (state !== 'running') return TASK_VIEWS[state];
  if (run?.state === 'queued') return { ...TASK_VIEWS.waiting, label: 'Queued' };
  if (run?.state === 'needs-attention') return { label: 'Needs you', tone: 'warning', icon: CircleAlert };
  return TASK_VIEWS.running;
}

export function StateBadge({ label, tone, icon }: StateView): ReactElement {
  return (
    <Badge tone={tone} icon={icon}>
      {label}
    </Badge>
  );
}

/** The work that counts: accepted work stands when it is sent back, and its corrections go on top. */
export function standingWork({ submissions }: MissionTask): MissionTask['submissions'] {
  return submissions.filter(({ state }) => state !== 'rejected');
}

export function outsidePathsOf(task: MissionTask): string[] {
  return [...new Set(standingWork(task).flatMap(({ outsidePaths }) => outsidePaths))];
}

export function TaskFlags({ task }: { task: MissionTask }): ReactElement {
  const outside = outsidePathsOf(task).length;
  return (
    <>
      {outside > 0 && <Badge tone="warning">{countOf(outside, 'file')} outside its paths</Badge>}
      {task.missingLinks.length > 0 && (
        <Badge tone="danger">{countOf(task.missingLinks.length, 'broken link')}</Badge>
      )}
    </>
  );
}

export function Progress({
  mission: { state, acceptedCount, taskCount },
}: {
  mission: MissionSummary;
}): ReactElement {
  if (['draft', 'approved', 'claimed', 'reported'].includes(state) || taskCount === 0)
    return <span className={styles.progress}>{countOf(taskCount, 'task')}</span>;
  return (
    <span className={styles.progress}>
      <progress aria-label="Accepted tasks" value={acceptedCount} max={taskCount} />
      {acceptedCount} of {taskCount}
    </span>
  );
}

export function shortCommit(commit: string): string {
  return commit.slice(0, 8);
}
