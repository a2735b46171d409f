import { Link } from '@tanstack/react-router';
import { CalendarClock, Pause, Pencil, Play, Zap } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import type { Schedule } from '../../common/operations/schedules.ts';
import { api, useAction, useMe, usePagedApi } from '../api/index.ts';
import { StateBadge } from '../missions/states.tsx';
import { StateIcon } from '../runs/run-state.tsx';
import { hrefOf, ResourceIcon, ResourceMenuItems, ResourceTable } from '../shell/index.ts';
import {
  Button,
  type Column,
  EmptyState,
  Item,
  MenuItem,
  MenuSeparator,
  Muted,
  Page,
  RelativeTime,
} from '../ui/index.ts';
import { editSchedule } from './schedule-dialog.tsx';
import { FIRING_VIEWS, momentIn, viewOf } from './states.tsx';

const POLL_MS = 5000;

/** Only what needs a look, which a phone shows too. */
function badgeOf(schedule: Schedule): ReactNode {
  const view = viewOf(schedule);
  if (view.tone !== 'accent') return <StateBadge {...view} />;
  return schedule.last?.status === 'failed' && <StateBadge {...FIRING_VIEWS.failed} />;
}

const COLUMNS: Column<Schedule>[] = [
  {
    header: 'Name',
    cell: (schedule) => (
      <Item
        leading={<ResourceIcon type={schedule.target.type} />}
        title={<Link to={hrefOf(schedule)}>{schedule.name}</Link>}
        description={`${schedule.description} · ${schedule.timezone}`}
        trailing={badgeOf(schedule)}
      />
    ),
  },
  {
    header: 'Next',
    width: 220,
    secondary: true,
    cell: ({ nextAt, timezone }) => nextAt && <Muted>{momentIn(timezone, nextAt)}</Muted>,
  },
  {
    header: 'Last',
    width: 130,
    secondary: true,
    cell: ({ last }) =>
      last && (
        <Item
          leading={<StateIcon {...FIRING_VIEWS[last.status]} />}
          title={
            <Muted>
              <RelativeTime at={last.startedAt} />
            </Muted>
          }
        />
      ),
  },
];

export function SchedulesPage(): ReactElement {
  const empty = (
    <EmptyState
      icon={CalendarClock}
      title="No schedules yet"
      description="Choose Schedule in the menu of a notebook, a dashboard or a workspace's saved task, to run it at set times."
    >
      <Button asChild>
        <Link to="/library">Open the Library</Link>
      </Button>
    </EmptyState>
  );
  return (
    <Page title="Schedules">
      <ScheduleTable empty={empty} />
    </Page>
  );
}

export function ScheduleTable({ targetId, empty }: { targetId?: string; empty: ReactNode }): ReactElement {
  const schedules = usePagedApi(api.schedules.list, { targetId }, { refetchInterval: POLL_MS });
  const menuItems = (schedule: Schedule): ReactElement => <RowMenuItems schedule={schedule} />;
  return (
    <ResourceTable
      label="Schedules"
      query={schedules}
      columns={COLUMNS}
      empty={empty}
      menuItems={menuItems}
    />
  );
}

function RowMenuItems({ schedule }: { schedule: Schedule }): ReactElement {
  const { id, paused } = schedule;
  const isOwn = schedule.owner.id === useMe().id;
  const run = useAction(api.schedules.run);
  const toggle = useAction(paused ? api.schedules.resume : api.schedules.pause);
  return (
    <>
      {isOwn && schedule.last?.status !== 'running' && (
        <MenuItem icon={Zap} onSelect={() => run.mutate({ id })}>
          Run now
        </MenuItem>
      )}
      {(isOwn || !paused) && (
        <MenuItem icon={paused ? Play : Pause} onSelect={() => toggle.mutate({ id })}>
          {paused ? 'Resume' : 'Pause'}
        </MenuItem>
      )}
      {isOwn && (
        <MenuItem icon={Pencil} onSelect={() => editSchedule(schedule)}>
          Edit…
        </MenuItem>
      )}
      <MenuSeparator />
      <ResourceMenuItems resource={schedule} />
    </>
  );
}
