import { Circle, CircleCheck, CircleDot, CirclePause, CircleX } from 'lucide-react';
import { lazy, type ReactElement, type ReactNode, Suspense } from 'react';
import type { Run } from '../../common/operations/runs.ts';
import { formatDollars, formatSeconds } from '../../common/runs/amounts.ts';
import { Avatar, Muted, RelativeTime, Spinner } from '../ui/index.ts';
import { MODE_VIEWS } from './modes.ts';
import { useMessages } from './run-composer.tsx';
import styles from './run-details.module.css';
import { type Step, stepsOf } from './run-steps.ts';

const Markdown = lazy(async () => ({ default: (await import('../markdown/index.ts')).Markdown }));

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
        {stepsOf(run).map(({ label, status, detail }) => (
          <li key={label} data-status={status}>
            {STEP_ICONS[status]}
            {label}
            {detail && <span className={styles.detail}>{detail}</span>}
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
        {run.attempt === 1 && run.startedAt && run.endedAt && (
          <Fact name="Took">
            {formatSeconds((Date.parse(run.endedAt) - Date.parse(run.startedAt)) / 1000)}
          </Fact>
        )}
        {run.timeLimitSeconds !== null && (
          <Fact name="Time limit">
            {formatSeconds(run.timeLimitSeconds)}
            {run.deadline && (
              <Muted>
                ends <RelativeTime at={run.deadline} />
              </Muted>
            )}
          </Fact>
        )}
        {run.startedAt && (
          <Fact name="Cost">{run.cost === null ? <Muted>Unmetered</Muted> : formatDollars(run.cost)}</Fact>
        )}
      </dl>
      {run.summary && (
        <section>
          <h2>Summary</h2>
          <div className={styles.summary}>
            <Suspense>
              <Markdown source={run.summary} />
            </Suspense>
          </div>
        </section>
      )}
      <section>
        <h2>Task</h2>
        <p className={styles.task}>{run.task}</p>
      </section>
      <Messages run={run} />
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

function Messages({ run }: { run: Run }): ReactNode {
  const messages = useMessages(run);
  if (messages.length === 0) return null;
  return (
    <section>
      <h2>Messages</h2>
      <ol className={styles.messages}>
        {messages.map(({ id, sender, text, createdAt, deliveredAt }) => (
          <li key={id}>
            <Muted>
              {sender.name} · {deliveredAt ? <RelativeTime at={createdAt} /> : 'waiting'}
            </Muted>
            <p className={styles.task}>{text}</p>
          </li>
        ))}
      </ol>
    </section>
  );
}
