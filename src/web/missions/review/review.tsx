import type { ReactElement } from 'react';
import type { Candidate, Mission } from '../../../common/operations/missions.ts';
import { StateIcon } from '../../runs/run-state.tsx';
import { Muted } from '../../ui/index.ts';
import shared from '../missions.module.css';
import { shortCommit, TaskFlags, viewOfTask } from '../states.tsx';
import { TaskActions } from '../steering.tsx';
import { TaskBrief } from '../task-brief.tsx';
import { TaskWork } from '../task-work.tsx';
import styles from './review.module.css';
import { Verification } from './verification.tsx';

/** The verification, then for each task what was asked beside what was done. */
export function Review({ mission, candidate }: { mission: Mission; candidate: Candidate }): ReactElement {
  return (
    <>
      <Verification mission={mission} candidate={candidate} />
      {mission.tasks.map((task) => (
        <section key={task.id} className={styles.card} aria-label={task.title}>
          <header>
            <StateIcon {...viewOfTask(task)} />
            <h3>{task.title}</h3>
            {candidate.commits
              .filter(({ taskId }) => taskId === task.id)
              .map(({ commit }) => (
                <Muted key={commit}>
                  <code>{shortCommit(commit)}</code>
                </Muted>
              ))}
            <TaskFlags task={task} />
            <div className={shared.buttons}>
              <TaskActions mission={mission} task={task} />
            </div>
          </header>
          <div className={styles.sides}>
            <TaskBrief mission={mission} task={task} />
            <TaskWork mission={mission} task={task} />
          </div>
        </section>
      ))}
    </>
  );
}
