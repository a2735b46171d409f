import { Pencil, Trash2 } from 'lucide-react';
import type { ReactElement } from 'react';
import { inOrder } from '../../common/missions/graph.ts';
import type { Mission } from '../../common/operations/missions.ts';
import { StateIcon } from '../runs/run-state.tsx';
import { SidePanel } from '../shell/index.ts';
import { Button, IconButton } from '../ui/index.ts';
import { deleteTask } from './editing/saving.ts';
import { editTask } from './editing/task-dialog.tsx';
import { RunLink } from './links.tsx';
import styles from './missions.module.css';
import { usePlace } from './place.ts';
import { StateBadge, standingWork, TaskFlags, viewOfTask } from './states.tsx';
import { type OnTask, TaskActions } from './steering.tsx';
import { TaskBrief } from './task-brief.tsx';
import { TaskWork } from './task-work.tsx';
import { useRights } from './use-mission.ts';

export function TaskList({ mission }: { mission: Mission }): ReactElement {
  const { edit } = useRights(mission);
  return (
    <ul className={styles.tasks} aria-label="Tasks">
      {inOrder(mission.tasks).map((task) => (
        <TaskRow key={task.id} mission={mission} task={task} mayEdit={edit} />
      ))}
    </ul>
  );
}

function TaskRow({ mission, task, mayEdit }: OnTask & { mayEdit: boolean }): ReactElement {
  const [place, go] = usePlace();
  const view = viewOfTask(task);
  const needed = mission.tasks.filter(({ id }) => task.dependsOn.includes(id)).map(({ title }) => title);
  const news = task.effect ? undefined : (task.problem ?? standingWork(task).at(-1)?.summary);
  return (
    <li data-chosen={place.task === task.id}>
      <StateIcon {...view} />
      <button type="button" className={styles.taskText} onClick={() => go({ task: task.id })}>
        <strong>{task.title}</strong>
        <span>{news || (needed.length > 0 ? `After ${needed.join(', ')}` : task.goal)}</span>
      </button>
      <div className={styles.buttons}>
        <TaskFlags task={task} />
        {(task.state ?? task.effect) && <StateBadge {...view} />}
        {task.run && mission.workspace && !mayEdit && <RunLink id={task.run.id} />}
        {mayEdit && (
          <>
            <IconButton
              size="sm"
              icon={Pencil}
              label="Edit"
              aria-label={`Edit ${task.title}`}
              onClick={() => editTask(mission, task)}
            />
            <IconButton
              size="sm"
              icon={Trash2}
              label="Delete"
              aria-label={`Delete ${task.title}`}
              onClick={() => deleteTask(mission.id, task.id)}
            />
          </>
        )}
      </div>
    </li>
  );
}

/** The keyboard goes into the panel, and back to the task when that closes. */
function borrowFocus(panel: HTMLDivElement): () => void {
  const opener = document.activeElement as HTMLElement | null;
  panel.focus();
  return () => {
    if (panel.closest('aside')?.contains(document.activeElement)) opener?.focus();
  };
}

export function TaskPanel({ mission, task }: OnTask): ReactElement {
  const [, go] = usePlace();
  const { edit } = useRights(mission);
  const { run } = task;
  return (
    <SidePanel title={task.title} onClose={() => go({ task: undefined })}>
      <div key={task.id} ref={borrowFocus} tabIndex={-1} className={styles.panel}>
        <div className={styles.buttons}>
          <StateBadge {...viewOfTask(task)} />
          <code>{task.id}</code>
          <TaskFlags task={task} />
        </div>
        <div className={styles.buttons}>
          {edit && (
            <Button size="sm" icon={Pencil} onClick={() => editTask(mission, task)}>
              Edit
            </Button>
          )}
          {edit && (
            <Button size="sm" icon={Trash2} onClick={() => deleteTask(mission.id, task.id)}>
              Delete
            </Button>
          )}
          <TaskActions mission={mission} task={task} />
          {run && mission.workspace && run.id !== task.submissions.at(-1)?.runId && <RunLink id={run.id} />}
        </div>
        <TaskWork mission={mission} task={task} />
        <TaskBrief mission={mission} task={task} />
      </div>
    </SidePanel>
  );
}
