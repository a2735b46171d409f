import { Link } from '@tanstack/react-router';
import type { ReactElement, ReactNode } from 'react';
import type { RunSummary } from '../../common/operations/runs.ts';
import { formatDollars } from '../../common/runs/amounts.ts';
import { isLive } from '../../common/runs/states.ts';
import { countOf } from '../../common/words.ts';
import { hrefOf } from '../shell/index.ts';
import { Avatar, RelativeTime } from '../ui/index.ts';
import styles from './run-card.module.css';
import { LineCounts, RunStateIcon } from './run-state.tsx';

/** More than a card has room for. */
const SUMMARY_LENGTH = 400;

export function RunCard({ run, namesWorkspace }: { run: RunSummary; namesWorkspace: boolean }): ReactElement {
  const hasEnded = !isLive(run.state);
  return (
    <Link to={hrefOf(run)} className={styles.card}>
      <span className={styles.head}>
        <RunStateIcon run={run} />
        <span className={styles.title}>{run.name}</span>
        <Avatar person={run.owner} size={18} labelled />
      </span>
      <Situation run={run} />
      {hasEnded && run.summary && <span className={styles.summary}>{gistOf(run.summary)}</span>}
      {hasEnded && <Figures run={run} />}
      <span className={styles.facts}>
        <span className={styles.origin}>
          {namesWorkspace && `${run.workspace.name} · `}
          {run.agent.name}
          {!hasEnded && run.cost !== null && ` · ${formatDollars(run.cost)}`}
        </span>
        <RelativeTime at={run.endedAt ?? (run.attention ? run.updatedAt : run.createdAt)} />
      </span>
    </Link>
  );
}

function Situation({ run }: { run: RunSummary }): ReactNode {
  const needsViewer = (run.state === 'needs-attention' || run.unpublished) && run.actions.includes('steer');
  const text = needsViewer ? run.problem?.message : situationOf(run);
  if (!text) return null;
  return (
    <span className={needsViewer ? styles.reason : styles.situation} title={text}>
      <span>{text}</span>
    </span>
  );
}

function situationOf(run: RunSummary): string | undefined {
  if (run.ending) return 'Publishing its branch';
  if (run.paused) return 'Paused';
  if (run.state === 'needs-attention') return `Waiting for ${run.owner.name}`;
  if (run.state === 'provisioning') return 'Starting its sandbox';
  if (run.state === 'queued')
    return run.queuePlace === 1 ? 'Next in the queue' : `Number ${run.queuePlace} in the queue`;
  return run.problem?.message;
}

function Figures({ run: { stats, cost } }: { run: RunSummary }): ReactElement {
  return (
    <span className={styles.figures}>
      {stats && (
        <span>
          {stats.files === 0 ? 'No changes' : countOf(stats.files, 'file')}
          {stats.additions + stats.deletions > 0 && <LineCounts {...stats} />}
        </span>
      )}
      <span>{cost === null ? 'Unmetered' : formatDollars(cost)}</span>
    </span>
  );
}

/** Agents write Markdown, whose headings and marks are noise in three lines of plain text. */
function gistOf(summary: string): string {
  return summary.slice(0, SUMMARY_LENGTH).replace(/^#+ .*\n|\*\*|`/gm, '');
}
