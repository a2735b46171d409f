// Work that an outside agent does. All of it is shown as its word.
import type { ReactElement, ReactNode } from 'react';
import type { Implementation, Report } from '../../common/operations/implementations.ts';
import type { Mission } from '../../common/operations/missions.ts';
import { countOf } from '../../common/words.ts';
import { api, useAction, useApi } from '../api/index.ts';
import { askToConfirm, Button, Callout, CopyField, Muted, RelativeTime } from '../ui/index.ts';
import styles from './missions.module.css';

export function useImplementation({ id, document }: Mission): Implementation | undefined {
  return useApi(api.implementations.get, { id }, { watch: id, enabled: document !== null }).data;
}

export function LeaveToOutsider({ mission }: { mission: Mission }): ReactNode {
  const approve = useAction(api.missions.approve);
  const { id, document, tasks, graphRevision, planRevision } = mission;
  if (!document) return null;
  async function confirm(): Promise<void> {
    const isSure = await askToConfirm({
      title: 'Approve for an outside agent?',
      description: `An agent of anyone who may edit the plan can then claim its ${countOf(tasks.length, 'task')} over MCP, and work in a checkout of its own. Aether runs and verifies nothing.`,
      confirmLabel: 'Approve',
      danger: false,
    });
    if (isSure) approve.mutate({ id, graphRevision, planRevision: planRevision ?? undefined, outside: true });
  }
  return (
    <Button size="sm" loading={approve.isPending} onClick={confirm}>
      Leave to an outside agent…
    </Button>
  );
}

export function OutsideNotice({ mission }: { mission: Mission }): ReactNode {
  const claimant = useImplementation(mission)?.claimedBy?.name ?? 'someone';
  const { state, document } = mission;
  if (state === 'approved' && document) {
    return (
      <Callout
        tone="accent"
        title="It waits for an outside agent. Connect one under Settings, MCP, and tell it:"
      >
        <CopyField
          label="prompt"
          value={`Carry out Aether's document ${document.id}. Start with read_implementation, and report each step.`}
        />
      </Callout>
    );
  }
  if (state === 'claimed')
    return (
      <Callout tone="accent" title={`An agent of ${claimant} has claimed it, and the plan is locked.`} />
    );
  return (
    state === 'reported' && (
      <Callout title={`An agent of ${claimant} reports that it is done. Aether has verified nothing.`} />
    )
  );
}

export function Reports({ reports, tasks }: Implementation): ReactElement {
  return (
    <ol className={styles.reports} aria-label="Reports">
      {reports.map(({ id, by, via, at, report }) => (
        <li key={id}>
          <strong>{headlineOf(report, tasks)}</strong>
          <Muted>
            Reported by {via ? `${via}, for ${by.name}` : by.name} <RelativeTime at={at} />
          </Muted>
          {'text' in report && <p>{report.text}</p>}
          {'url' in report && (
            <a href={report.url} target="_blank" rel="noreferrer">
              {report.url}
            </a>
          )}
        </li>
      ))}
    </ol>
  );
}

const STEPS = {
  start_task: 'Started',
  block_task: 'Blocked on',
  report_pr: 'Opened a pull request for',
  complete_task: 'Completed',
};

function headlineOf(report: Report, tasks: Implementation['tasks']): string {
  switch (report.action) {
    case 'start_implementation':
      return 'Claimed the graph';
    case 'request_revision':
      return 'Asked for a revision';
    case 'report_verification':
      return `Says that its checks ${report.passed ? 'passed' : 'failed'}`;
    default:
      return `${STEPS[report.action]} “${tasks.find(({ id }) => id === report.taskId)?.title ?? report.taskId}”`;
  }
}
