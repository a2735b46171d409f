import { Link } from '@tanstack/react-router';
import { Play, Plus, Route } from 'lucide-react';
import type { ReactElement } from 'react';
import { inOrder } from '../../../common/missions/graph.ts';
import type { Mission } from '../../../common/operations/missions.ts';
import { api, useAction } from '../../api/index.ts';
import type { OpenDocument } from '../../documents/additions.ts';
import { hrefOf, SidePanel } from '../../shell/index.ts';
import { Button, Callout, EmptyState, List, ListRow, Loaded, Muted, SkeletonRows } from '../../ui/index.ts';
import { approveMission } from '../approval-dialog.tsx';
import { editTask } from '../editing/task-dialog.tsx';
import shared from '../missions.module.css';
import { revisionEffectsOf } from '../needs.tsx';
import { MISSION_VIEWS, Progress, StateBadge } from '../states.tsx';
import { Part } from '../task-brief.tsx';
import { useMission, useRights } from '../use-mission.ts';
import styles from './document.module.css';
import { TaskLink } from './task-chips.tsx';
import { useMissionsOf } from './use-missions.ts';

export function MissionPanel({ resource, room, editor }: OpenDocument): ReactElement {
  const { all, current } = useMissionsOf(resource.id);
  const query = useMission(current?.id);
  const create = useAction(api.missions.create);
  const others = all?.filter((mission) => mission !== current) ?? [];
  const draft = room.canEdit && (
    <Button
      variant={current ? 'secondary' : 'primary'}
      icon={Plus}
      loading={create.isPending}
      onClick={() => create.mutate({ documentId: resource.id })}
    >
      {current ? 'Draft another mission' : 'Draft a mission'}
    </Button>
  );
  return (
    <SidePanel title="Mission">
      <div className={shared.panel}>
        {!all && <SkeletonRows />}
        {all && !current && (
          <EmptyState
            icon={Route}
            title="No mission yet"
            description="A mission turns this plan into tasks for agents, and their work into one verified delivery."
          >
            {draft}
          </EmptyState>
        )}
        {current && (
          <Loaded query={query}>{(mission) => <Current mission={mission} editor={editor} />}</Loaded>
        )}
        {(current?.state === 'delivered' || current?.state === 'reported') && (
          <div className={shared.buttons}>{draft}</div>
        )}
        {others.length > 0 && (
          <Part title="Other missions">
            <List label="Other missions">
              {others.map((mission) => (
                <ListRow
                  key={mission.id}
                  title={<Link to={hrefOf(mission)}>{mission.name}</Link>}
                  trailing={<StateBadge {...MISSION_VIEWS[mission.state]} />}
                />
              ))}
            </List>
          </Part>
        )}
      </div>
    </SidePanel>
  );
}

function Current({ mission, editor }: Pick<OpenDocument, 'editor'> & { mission: Mission }): ReactElement {
  const { edit } = useRights(mission);
  const { id, tasks, needs, state } = mission;
  const news = state === 'draft' ? revisionEffectsOf(mission) : needs.map(({ message }) => message).join(' ');
  return (
    <>
      <div className={shared.buttons}>
        <strong>{mission.name}</strong>
        <StateBadge {...MISSION_VIEWS[state]} />
        <Progress mission={mission} />
      </div>
      {news && <Callout>{news}</Callout>}
      {tasks.length === 0 ? (
        <Muted>No tasks yet. {edit && 'Select a passage and choose Make a task, or add one here.'}</Muted>
      ) : (
        <ul className={styles.tasks} aria-label="Tasks">
          {inOrder(tasks).map((task) => (
            <li key={task.id}>
              <TaskLink className={styles.row} missionId={id} task={task} editor={editor} />
            </li>
          ))}
        </ul>
      )}
      <div className={shared.buttons}>
        {edit && tasks.length > 0 && (
          <Button variant="primary" icon={Play} onClick={() => approveMission(id)}>
            Approve…
          </Button>
        )}
        {edit && (
          <Button icon={Plus} onClick={() => editTask(mission)}>
            Add task
          </Button>
        )}
        <Button asChild>
          <Link to={hrefOf(mission)}>Open the mission</Link>
        </Button>
      </div>
    </>
  );
}
