import { Circle, CircleCheck, CircleDot, CirclePause, CircleX } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import type { Run } from '../../common/operations/runs.ts';
import { Avatar, Muted, RelativeTime, Spinner } from '../ui/index.ts';
import { MODE_VIEWS } from './modes.ts';
import styles from './run-details.module.css';
import { type Step, stepsOf } from './run-steps.ts';

const STEP_ICONS: Record<Step['status'], ReactElement> = {
  waiting: <Circle />,
  active: <Spinner />,
  working: <CircleDot />,
  done: <CircleCheck />,
  failed: <CircleX />,
  stopped: <CirclePause />,
};

export function RunDetails({ run }: { run: Run }): ReactElement {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a long task scrolls, and the keyboard must reach it
    <aside className={styles.details} aria-label="Details" tabIndex={0}>
      <ol className={styles.steps} aria-label="Steps">
        {stepsOf(run).map(({ label, status }) => (
          <li key={label} data-status={status}>
            {STEP_ICONS[status]}
            {label}
          </li>
        ))}
      </ol>
      <dl className={styles.facts}>
        <Fact name="Owner">
          <Avatar person={run.owner} size={18} /> {run.owner.name}
        </Fact>
        <Fact name="Agent">{run.agent.name}</Fact>
        <Fact name="Mode">{MODE_VIEWS[run.mode].label}</Fact>
        <Fact name="Branch">
          <code>{run.branch}</code>
        </Fact>
        <Fact name="From">
          <code>
            {run.baseBranch} <Muted>{run.baseCommit.slice(0, 7)}</Muted>
          </code>
        </Fact>
        <Fact name="Launched">
          <RelativeTime at={run.createdAt} />
        </Fact>
        {run.startedAt && run.endedAt && <Fact name="Took">{durationOf(run.startedAt, run.endedAt)}</Fact>}
      </dl>
      <section>
        <h2>Task</h2>
        <p className={styles.task}>{run.task}</p>
      </section>
    </aside>
  );
}

function Fact({ name, children }: { name: string; children: ReactNode }): ReactElement {
  return (
    <>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </>
  );
}

function durationOf(from: string, to: string): string {
  const seconds = Math.ceil((Date.parse(to) - Date.parse(from)) / 1000);
  const minutes = Math.floor(seconds / 60);
  if (minutes === 0) return `${seconds}s`;
  return minutes < 60 ? `${minutes}m ${seconds % 60}s` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}
