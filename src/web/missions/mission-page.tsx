import {
  CircleSlash,
  ClipboardCheck,
  FileDiff,
  List,
  ListTodo,
  MessageSquare,
  Network,
  PencilLine,
  Plus,
} from 'lucide-react';
import type { ReactElement } from 'react';
import type { Mission } from '../../common/operations/missions.ts';
import { api, invalidate, useWatch } from '../api/index.ts';
import { LineCounts } from '../runs/run-state.tsx';
import { HeaderControls, ResourcePage } from '../shell/index.ts';
import { Button, EmptyState, Loaded, MenuItem, TabPanel, Tabs } from '../ui/index.ts';
import { editTask } from './editing/task-dialog.tsx';
import { Facts } from './facts.tsx';
import { TaskGraph } from './graph/task-graph.tsx';
import styles from './missions.module.css';
import { Needs } from './needs.tsx';
import { Reports, useImplementation } from './outside.tsx';
import { usePlace } from './place.ts';
import { MissionDiff } from './review/mission-diff.tsx';
import { Review } from './review/review.tsx';
import { halt } from './steering.tsx';
import { TaskList, TaskPanel } from './task-list.tsx';
import { useMission, useRights } from './use-mission.ts';

export function MissionPage({ id }: { id: string }): ReactElement {
  const query = useMission(id);
  return (
    <ResourcePage id={id} menuItems={query.data && <MissionMenuItems mission={query.data} />}>
      <Loaded query={query}>{(mission) => <Body mission={mission} />}</Loaded>
    </ResourcePage>
  );
}

function MissionMenuItems({ mission }: { mission: Mission }): ReactElement | false {
  return (
    useRights(mission).cancel && (
      <MenuItem icon={CircleSlash} onSelect={() => halt(mission, 'cancel')}>
        Cancel mission…
      </MenuItem>
    )
  );
}

function Body({ mission }: { mission: Mission }): ReactElement {
  const [place] = usePlace();
  const { revise } = useRights(mission);
  const task = mission.tasks.find(({ id }) => id === place.task);
  // A draft depends on its document, and a candidate on where its target stands.
  const around = mission.state === 'draft' ? mission.document : mission.candidate && mission.workspace;
  useWatch(around?.id, () => invalidate(api.missions.get, { id: mission.id }));
  return (
    <div className={styles.page}>
      <HeaderControls>
        {revise && mission.state !== 'cancelled' && (
          <Button icon={PencilLine} onClick={() => halt(mission, 'revise')}>
            Revise
          </Button>
        )}
      </HeaderControls>
      <div className={styles.scroller}>
        <div className={styles.column}>
          <Facts mission={mission} />
          <Needs mission={mission} />
          <Views mission={mission} />
        </div>
      </div>
      {task && <TaskPanel mission={mission} task={task} />}
    </div>
  );
}

function Views({ mission }: { mission: Mission }): ReactElement {
  const [place, go] = usePlace();
  const { edit } = useRights(mission);
  const { candidate, tasks, workspace } = mission;
  const implementation = useImplementation(mission);
  const views = [
    { value: 'tasks', label: 'Tasks', icon: List },
    { value: 'graph', label: 'Graph', icon: Network },
    ...(implementation?.reports.length ? [{ value: 'reports', label: 'Reports', icon: MessageSquare }] : []),
    ...(candidate ? [{ value: 'review', label: 'Review', icon: ClipboardCheck }] : []),
    ...(candidate && workspace
      ? [
          {
            value: 'changes',
            label: (
              <>
                Changes <LineCounts {...candidate.stats} />
              </>
            ),
            icon: FileDiff,
          },
        ]
      : []),
  ];
  const view = views.find(({ value }) => value === place.view)?.value ?? (candidate ? 'review' : 'tasks');
  const add = edit && (
    <Button icon={Plus} className={styles.add} onClick={() => editTask(mission)}>
      Add task
    </Button>
  );
  if (tasks.length === 0) {
    const description =
      edit &&
      (mission.document
        ? 'Add them here, or select a passage in the document and make a task of it.'
        : 'Each task is one run of an agent.');
    return (
      <EmptyState icon={ListTodo} title="No tasks yet" description={description}>
        {add}
      </EmptyState>
    );
  }
  return (
    <Tabs
      label="Mission"
      className={styles.views}
      options={views}
      value={view}
      onChange={(next) => go({ view: next })}
    >
      {add}
      <TabPanel value="tasks">
        <TaskList mission={mission} />
      </TabPanel>
      <TabPanel value="graph" className={styles.view}>
        <TaskGraph mission={mission} />
      </TabPanel>
      <TabPanel value="reports" className={styles.view}>
        {implementation && <Reports {...implementation} />}
      </TabPanel>
      {candidate && (
        <>
          <TabPanel value="review" className={styles.view}>
            <Review mission={mission} candidate={candidate} />
          </TabPanel>
          <TabPanel value="changes">
            <MissionDiff id={mission.id} commit={candidate.commit} />
          </TabPanel>
        </>
      )}
    </Tabs>
  );
}
