import { ChevronRight, Circle, CircleCheck, CircleDot, CircleStop, ListChecks } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import type { Run } from '../../../common/operations/runs.ts';
import { api, useAction } from '../../api/index.ts';
import { Button, Spinner } from '../../ui/index.ts';
import styles from './conversation.module.css';
import type { Transcript } from './entries.ts';

const STEP_VIEWS = {
  pending: { icon: Circle, label: 'To do' },
  in_progress: { icon: CircleDot, label: 'Under way' },
  completed: { icon: CircleCheck, label: 'Done' },
};

/** What stays in view below the conversation: the agent's plan, and the turn under way. */
export function TurnBar({
  run,
  plan,
  isInTurn,
}: {
  run: Run;
  plan: Transcript['plan'];
  isInTurn: boolean;
}): ReactNode {
  const interrupt = useAction(api.runs.interrupt, { invalidates: [] });
  if (plan.length === 0 && !isInTurn) return null;
  const canInterrupt = isInTurn && run.mode === 'enhanced' && !run.paused && run.actions.includes('steer');
  return (
    <div className={styles.bar}>
      {plan.length > 0 && <Plan steps={plan} />}
      {isInTurn && run.state === 'running' && !run.paused && (
        <span className={styles.working}>
          <Spinner /> Working
        </span>
      )}
      {canInterrupt && (
        <Button
          size="sm"
          icon={CircleStop}
          loading={interrupt.isPending}
          onClick={() => interrupt.mutate({ id: run.id })}
        >
          Interrupt
        </Button>
      )}
    </div>
  );
}

function Plan({ steps }: { steps: Transcript['plan'] }): ReactElement {
  const done = steps.filter(({ status }) => status === 'completed').length;
  return (
    <details className={styles.plan}>
      <summary>
        <ListChecks size={14} />
        <strong>
          Plan {done}/{steps.length}
        </strong>
        <span>{steps.find(({ status }) => status === 'in_progress')?.text}</span>
        <ChevronRight size={14} className={styles.chevron} />
      </summary>
      <ol aria-label="Plan">
        {[...steps.entries()].map(([position, { text, status }]) => {
          const { icon: Icon, label } = STEP_VIEWS[status];
          return (
            <li key={position} data-status={status}>
              <Icon size={14} role="img" aria-label={label} /> {text}
            </li>
          );
        })}
      </ol>
    </details>
  );
}
