import { Link, useNavigate, useSearch } from '@tanstack/react-router';
import { CircleCheck, Plus, Route } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import type { MissionSummary } from '../../common/operations/missions.ts';
import type { Workspace } from '../../common/operations/workspaces.ts';
import { api, usePagedApi } from '../api/index.ts';
import { StateIcon } from '../runs/run-state.tsx';
import { hrefOf, ResourceTable } from '../shell/index.ts';
import {
  Badge,
  Button,
  type Column,
  EmptyState,
  Item,
  Muted,
  Page,
  RelativeTime,
  SegmentedControl,
} from '../ui/index.ts';
import { newMission } from './editing/new-mission.tsx';
import styles from './missions.module.css';
import { MISSION_VIEWS, Progress, StateBadge } from './states.tsx';

const FILTERS = [
  { value: 'all', label: 'All' },
  { value: 'waiting', label: 'Needs a person' },
] as const;

const COLUMNS: Column<MissionSummary>[] = [
  {
    header: 'Name',
    cell: (mission) => (
      <Item
        leading={<StateIcon {...MISSION_VIEWS[mission.state]} />}
        title={<Link to={hrefOf(mission)}>{mission.name}</Link>}
        description={mission.workspace?.name}
        trailing={mission.needsPerson && <Badge tone="warning">Needs a person</Badge>}
      />
    ),
  },
  {
    header: 'State',
    width: 160,
    secondary: true,
    cell: ({ state }) => <StateBadge {...MISSION_VIEWS[state]} />,
  },
  { header: 'Tasks', width: 150, secondary: true, cell: (mission) => <Progress mission={mission} /> },
  {
    header: 'Updated',
    width: 130,
    secondary: true,
    cell: ({ updatedAt }) => (
      <Muted>
        <RelativeTime at={updatedAt} />
      </Muted>
    ),
  },
];

export function MissionsPage(): ReactElement {
  const navigate = useNavigate();
  const { waiting }: { waiting?: boolean } = useSearch({ strict: false });
  const missions = usePagedApi(api.missions.list, { needsPerson: waiting ? true : undefined });
  const start = (
    <Button variant="primary" icon={Plus} onClick={() => newMission()}>
      New mission
    </Button>
  );
  const empty = waiting ? (
    <EmptyState icon={CircleCheck} title="No mission needs a person" />
  ) : (
    <NoMissions>{start}</NoMissions>
  );
  return (
    <Page title="Missions" actions={start}>
      <SegmentedControl
        label="Show"
        options={FILTERS}
        value={waiting ? 'waiting' : 'all'}
        onChange={(next) => navigate({ to: '.', search: { waiting: next === 'waiting' || undefined } })}
      />
      <ResourceTable label="Missions" query={missions} columns={COLUMNS} empty={empty} />
    </Page>
  );
}

export function WorkspaceMissions({ workspace: { id, actions } }: { workspace: Workspace }): ReactElement {
  const missions = usePagedApi(api.missions.list, { workspaceId: id });
  const start = actions.includes('launch') && (
    <Button icon={Plus} onClick={() => newMission(id)}>
      New mission
    </Button>
  );
  return (
    <>
      {Boolean(missions.data?.length) && <div className={styles.buttons}>{start}</div>}
      <ResourceTable
        label="Missions"
        query={missions}
        columns={COLUMNS}
        empty={<NoMissions>{start}</NoMissions>}
      />
    </>
  );
}

function NoMissions({ children }: { children: ReactNode }): ReactElement {
  return (
    <EmptyState
      icon={Route}
      title="No missions yet"
      description="A mission gives the tasks of an approved plan to agents, then combines and verifies their work for you to deliver."
    >
      {children}
    </EmptyState>
  );
}
