import { Link } from '@tanstack/react-router';
import { CalendarPlus, ClipboardList, Pencil, Play, Plus } from 'lucide-react';
import type { ReactElement } from 'react';
import type { SavedTask } from '../../common/operations/saved-tasks.ts';
import type { Workspace } from '../../common/operations/workspaces.ts';
import { api, useApi, usePagedApi } from '../api/index.ts';
import { launchRun } from '../runs/index.ts';
import { hrefOf, OWNER_COLUMN, ResourceMenuItems, ResourcePage, ResourceTable } from '../shell/index.ts';
import {
  Button,
  type Column,
  EmptyState,
  Item,
  Loaded,
  MenuItem,
  MenuSeparator,
  Muted,
  Section,
} from '../ui/index.ts';
import { newSchedule } from './schedule-dialog.tsx';
import styles from './schedules.module.css';
import { ScheduleTable } from './schedules-page.tsx';
import { editTask } from './task-dialog.tsx';

const tasks = api['saved-tasks'];

const ACTIONS = [
  {
    label: 'Launch',
    icon: Play,
    run: ({ workspaceId, agentId, text, base, timeLimitSeconds }: SavedTask) =>
      launchRun(
        { workspaceId, agentId, task: text, base: base ?? undefined, mode: 'headless' },
        timeLimitSeconds,
      ),
  },
  { label: 'Schedule', icon: CalendarPlus, run: (task: SavedTask) => newSchedule({ ...task, type: 'task' }) },
  { label: 'Edit', icon: Pencil, run: (task: SavedTask) => editTask(task.workspaceId, task) },
];

const COLUMNS: Column<SavedTask>[] = [
  {
    header: 'Name',
    cell: (task) => (
      <Item
        leading={<ClipboardList />}
        title={<Link to={hrefOf(task)}>{task.name}</Link>}
        description={task.text}
      />
    ),
  },
  OWNER_COLUMN,
];

function actionsOn(task: SavedTask): typeof ACTIONS {
  return task.actions.includes('launch') ? ACTIONS : [];
}

function menuItems(task: SavedTask): ReactElement {
  return (
    <>
      {actionsOn(task).map(({ label, icon, run }) => (
        <MenuItem key={label} icon={icon} onSelect={() => run(task)}>
          {label}…
        </MenuItem>
      ))}
      <MenuSeparator />
      <ResourceMenuItems resource={task} />
    </>
  );
}

export function WorkspaceTasks({ workspace: { id, actions } }: { workspace: Workspace }): ReactElement {
  const query = usePagedApi(tasks.list, { workspaceId: id }, { watch: id });
  const add = actions.includes('launch') && (
    <Button icon={Plus} onClick={() => editTask(id)}>
      New saved task
    </Button>
  );
  const empty = (
    <EmptyState
      icon={ClipboardList}
      title="No saved tasks yet"
      description="Save what you ask of an agent again and again, then launch it or put it on a schedule."
    >
      {add}
    </EmptyState>
  );
  return (
    <>
      {Boolean(query.data?.length) && <div className={styles.buttons}>{add}</div>}
      <ResourceTable
        label="Saved tasks"
        query={query}
        columns={COLUMNS}
        empty={empty}
        menuItems={menuItems}
      />
    </>
  );
}

export function SavedTaskPage({ id }: { id: string }): ReactElement {
  const query = useApi(tasks.get, { id }, { watch: id });
  return (
    <ResourcePage id={id} layout="wide">
      <Loaded query={query}>{(task) => <TaskOverview task={task} />}</Loaded>
    </ResourcePage>
  );
}

function TaskOverview({ task }: { task: SavedTask }): ReactElement {
  const agent = useApi(api.agents.get, { id: task.agentId }).data;
  return (
    <>
      <div className={styles.title}>
        <Muted>
          For {agent?.name ?? 'an agent'}, from {task.base ?? 'the base branch'}
        </Muted>
        <div className={styles.buttons}>
          {actionsOn(task).map(({ label, icon, run }) => (
            <Button key={label} icon={icon} onClick={() => run(task)}>
              {label}
            </Button>
          ))}
        </div>
      </div>
      <p className={styles.text}>{task.text}</p>
      <Section title="Your schedules">
        <ScheduleTable targetId={task.id} empty={<Muted>You have not scheduled it.</Muted>} />
      </Section>
    </>
  );
}
