// What has been done for a task.
import { FileDiff } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Mission, MissionTask } from '../../common/operations/missions.ts';
import { countOf } from '../../common/words.ts';
import { Markdown } from '../markdown/index.ts';
import { LineCounts } from '../runs/run-state.tsx';
import { Badge, Button, Callout, Dialog, Muted, openDialog, RelativeTime } from '../ui/index.ts';
import { RunLink } from './links.tsx';
import styles from './missions.module.css';
import { MissionDiff } from './review/mission-diff.tsx';
import { type OnTask, StartingBranch } from './steering.tsx';
import { Part, Paths } from './task-brief.tsx';

type Submission = MissionTask['submissions'][number];

export function TaskWork({ mission, task }: OnTask): ReactElement {
  return (
    <div className={styles.parts}>
      {task.problem && (
        <Callout tone={task.state === 'failed' ? 'danger' : 'warning'}>{task.problem}</Callout>
      )}
      {task.branch && (
        <Part title={`Taken over by ${task.assignee?.name}`}>
          <StartingBranch task={task} />
        </Part>
      )}
      {task.submissions.map((submission) => (
        <Submitted key={submission.id} mission={mission} task={task} submission={submission} />
      ))}
      {task.note && (
        <Part title="Sent back with">
          <p className={styles.note} title={task.note}>
            {task.note}
          </p>
        </Part>
      )}
    </div>
  );
}

function Submitted({ mission, task, submission }: OnTask & { submission: Submission }): ReactElement {
  const { by, at, stats, summary, outsidePaths, runId, state } = submission;
  return (
    <div className={styles.submission}>
      <div className={styles.buttons}>
        <Muted>
          {runId ? `${by.name}'s run` : by.name} · <RelativeTime at={at} />
        </Muted>
        {state === 'rejected' && <Badge>Sent back</Badge>}
      </div>
      {summary && <Markdown source={summary} />}
      {outsidePaths.length > 0 && (
        <Callout tone="warning" title="Edits outside its expected paths">
          <Paths paths={outsidePaths} />
        </Callout>
      )}
      {mission.workspace && (
        <div className={styles.buttons}>
          {stats.files === 0 ? (
            <Muted>It changed nothing.</Muted>
          ) : (
            <Button size="sm" icon={FileDiff} onClick={() => showSubmission(mission, task, submission)}>
              {countOf(stats.files, 'file')} <LineCounts {...stats} />
            </Button>
          )}
          {runId && <RunLink id={runId} />}
        </div>
      )}
    </div>
  );
}

function showSubmission({ id }: Mission, { title }: MissionTask, submission: Submission): void {
  openDialog((close) => (
    <Dialog title={`Changes of “${title}”`} size="xl" onClose={close}>
      <MissionDiff id={id} submissionId={submission.id} />
    </Dialog>
  ));
}
