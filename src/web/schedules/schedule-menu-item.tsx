import { useNavigate } from '@tanstack/react-router';
import { CalendarClock, CalendarPlus } from 'lucide-react';
import type { ReactElement } from 'react';
import { api, useApi } from '../api/index.ts';
import { hrefOf } from '../shell/index.ts';
import { MenuItem, toastError } from '../ui/index.ts';
import type { TargetRef } from './use-target.ts';

const LISTED = 3;

function startScheduling(target: TargetRef & { name: string }): Promise<void> {
  return import('./schedule-dialog.tsx').then(({ newSchedule }) => newSchedule(target), toastError);
}

/** "Schedule…", and the member's schedules of that thing. Goes inside a `Menu`. */
export function ScheduleMenuItem(target: TargetRef & { name: string }): ReactElement {
  const navigate = useNavigate();
  const schedules = useApi(api.schedules.list, { targetId: target.id, limit: LISTED }).data?.items;
  return (
    <>
      <MenuItem icon={CalendarPlus} onSelect={() => startScheduling(target)}>
        Schedule…
      </MenuItem>
      {schedules?.map((schedule) => (
        <MenuItem key={schedule.id} icon={CalendarClock} onSelect={() => navigate({ to: hrefOf(schedule) })}>
          {schedule.description}
          {schedule.paused && ' (paused)'}
        </MenuItem>
      ))}
    </>
  );
}
