import {
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CirclePause,
  CircleSlash,
  CircleX,
  GitMerge,
  type LucideIcon,
} from 'lucide-react';
import type { ReactElement } from 'react';
import type { RunSummary } from '../../common/operations/runs.ts';
import type { DiffStats } from '../../common/runs/diff.ts';
import type { RunState } from '../../common/runs/states.ts';
import { Badge, type Tone } from '../ui/index.ts';
import styles from './run-state.module.css';

export interface StateView {
  label: string;
  tone: Tone;
  icon: LucideIcon;
}

const STATE_VIEWS: Record<RunState, StateView> = {
  queued: { label: 'Queued', tone: 'neutral', icon: CircleDashed },
  provisioning: { label: 'Starting', tone: 'accent', icon: CircleDashed },
  running: { label: 'Running', tone: 'accent', icon: CircleDot },
  'needs-attention': { label: 'Needs you', tone: 'warning', icon: CircleAlert },
  completed: { label: 'Completed', tone: 'success', icon: CircleCheck },
  failed: { label: 'Failed', tone: 'danger', icon: CircleX },
  interrupted: { label: 'Interrupted', tone: 'warning', icon: CirclePause },
  merged: { label: 'Merged', tone: 'success', icon: GitMerge },
  abandoned: { label: 'Abandoned', tone: 'neutral', icon: CircleSlash },
};

const PAUSED: StateView = { label: 'Paused', tone: 'neutral', icon: CirclePause };
const ENDING: StateView = { label: 'Publishing', tone: 'accent', icon: CircleDashed };

function viewOf(run: RunSummary): StateView {
  if (run.paused) return PAUSED;
  return run.ending ? ENDING : STATE_VIEWS[run.state];
}

export function RunStateBadge({ run }: { run: RunSummary }): ReactElement {
  const { label, tone, icon } = viewOf(run);
  return (
    <span className={styles.badge} role="status" aria-label="State">
      <Badge tone={tone} icon={icon}>
        {label}
      </Badge>
    </span>
  );
}

export function RunStateIcon({ run }: { run: RunSummary }): ReactElement {
  return <StateIcon {...viewOf(run)} />;
}

export function StateIcon({ label, tone, icon: Icon }: StateView): ReactElement {
  return (
    <span className={styles.icon} data-tone={tone} role="img" aria-label={label} title={label}>
      <Icon />
    </span>
  );
}

export function LineCounts({ additions, deletions }: Omit<DiffStats, 'files'>): ReactElement {
  return (
    <span className={styles.counts}>
      {additions > 0 && <span className={styles.added}>+{additions.toLocaleString()}</span>}
      {deletions > 0 && <span className={styles.removed}>−{deletions.toLocaleString()}</span>}
    </span>
  );
}
