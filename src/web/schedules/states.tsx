import { CircleAlert, CircleCheck, CircleDot, CirclePause, CircleX, Clock } from 'lucide-react';
import type { FiringSummary, Schedule, ScheduleSettings } from '../../common/operations/schedules.ts';
import type { StateView } from '../runs/run-state.tsx';

export const FIRING_VIEWS: Record<FiringSummary['status'], StateView> = {
  running: { label: 'Running', tone: 'accent', icon: CircleDot },
  succeeded: { label: 'Succeeded', tone: 'success', icon: CircleCheck },
  failed: { label: 'Failed', tone: 'danger', icon: CircleX },
};

export const CONDITIONS: Record<ScheduleSettings['notify'], string> = {
  failure: 'When it fails',
  always: 'Every time',
  rows: 'When there are rows',
  never: 'Never',
};

export function viewOf({ paused, problem, behind, proposedBy }: Schedule): StateView {
  if (paused) return { label: 'Paused', tone: problem ? 'danger' : 'neutral', icon: CirclePause };
  if (behind || proposedBy) return { label: 'Needs review', tone: 'warning', icon: CircleAlert };
  return { label: 'On', tone: 'accent', icon: Clock };
}

/** On the schedule's own clock, with seconds only where there are some. */
export function momentIn(timeZone: string, moment: string): string {
  const time = new Date(moment);
  return time.toLocaleString(undefined, {
    timeZone,
    weekday: 'short',
    day: 'numeric',
    month: 'short',
    year: time.getFullYear() === new Date().getFullYear() ? undefined : 'numeric',
    hour: '2-digit',
    minute: '2-digit',
    second: time.getSeconds() === 0 ? undefined : '2-digit',
    hourCycle: 'h23',
    timeZoneName: 'short',
  });
}
