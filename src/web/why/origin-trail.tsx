import { Link } from '@tanstack/react-router';
import { FileText, Gavel, ListChecks, type LucideIcon, Pin, ShieldAlert, ShieldCheck } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import type { Origin } from '../../common/operations/why.ts';
import type { View } from '../../common/results/views.ts';
import { api, useApi } from '../api/index.ts';
import { AddToDashboard, queryOf } from '../dashboards/add-button.tsx';
import { Markdown } from '../markdown/index.ts';
import { ResultGrid } from '../queries/index.ts';
import { hrefOf } from '../shell/index.ts';
import { RelativeTime } from '../ui/index.ts';
import styles from './why.module.css';

const GRID_ROWS = 6;

type Plan = NonNullable<Origin['plan']>;

interface StopProps {
  icon: LucideIcon;
  label: string;
  title: ReactNode;
  children?: ReactNode;
}

export function Stop({ icon: Icon, label, title, children }: StopProps): ReactElement {
  return (
    <li className={styles.stop} aria-label={label}>
      <Icon />
      <small>{label}</small>
      <strong>{title}</strong>
      {children}
    </li>
  );
}

export function OriginTrail({ origin }: { origin: Origin }): ReactElement {
  const { task, mission, run, plan, deliveredBy, deliveredAt } = origin;
  return (
    <>
      <Stop icon={ListChecks} label="Task" title={task.title}>
        <p>
          Of the mission <Link to={hrefOf({ type: 'mission', ...mission })}>{mission.name}</Link>
          {run && (
            <>
              {' · '}
              <Link to={hrefOf({ type: 'run', ...run })}>Its run</Link>
            </>
          )}
        </p>
        <Markdown source={[task.goal, task.acceptance.map((line) => `- ${line}`).join('\n')].join('\n\n')} />
      </Stop>
      <Stop
        icon={origin.exact ? ShieldCheck : ShieldAlert}
        label="Approval"
        title={`Approved by ${origin.approvedBy.name}`}
      >
        <p>
          <RelativeTime at={origin.approvedAt} />
          {deliveredBy && deliveredAt && (
            <>
              {' · '}Delivered by {deliveredBy.name} <RelativeTime at={deliveredAt} />
            </>
          )}
        </p>
        {origin.exact ? (
          <pre>Passed: {origin.verify}</pre>
        ) : (
          <p>This is not the commit that was verified. Only its trailers name the task.</p>
        )}
      </Stop>
      {plan && <PlanTrail plan={plan} />}
    </>
  );
}

function PlanTrail({ plan: { document, passages, decisions, evidence } }: { plan: Plan }): ReactElement {
  return (
    <>
      <Stop
        icon={FileText}
        label="Plan"
        title={<Link to={hrefOf({ type: 'document', ...document })}>{document.name}</Link>}
      >
        <p>
          {passages.length > 0 ? 'As it read when it was approved.' : 'The task links to no passage of it.'}
        </p>
        {passages.length > 0 && (
          <blockquote>
            <Markdown source={passages.map(({ markdown }) => markdown).join('\n\n')} />
          </blockquote>
        )}
      </Stop>
      {decisions.map(({ id, subject, answer, decidedBy, decidedAt }) => (
        <Stop key={id} icon={Gavel} label="Decision" title={subject}>
          <p>
            Decided by {decidedBy.name} <RelativeTime at={decidedAt} />
          </p>
          <div className={styles.answer}>{answer}</div>
        </Stop>
      ))}
      {evidence.map((piece) => (
        <EvidenceStop key={piece.id} {...piece} />
      ))}
    </>
  );
}

function EvidenceStop({ title, sql, resultId, notebook }: Plan['evidence'][number]): ReactElement {
  const { data: result } = useApi(api.results.get, { id: resultId }, { staleTime: Number.POSITIVE_INFINITY });
  const [view, setView] = useState<View>({});
  const query = result && queryOf(result);
  return (
    <Stop icon={Pin} label="Evidence" title={title}>
      <p>
        {result && (
          <>
            Run <RelativeTime at={result.createdAt} />
          </>
        )}
        {notebook && (
          <>
            {' in '}
            <Link to={hrefOf({ type: 'notebook', ...notebook })}>{notebook.name}</Link>
          </>
        )}{' '}
        {query && <AddToDashboard addition={() => ({ widget: { ...query, title } })} />}
      </p>
      <pre>{sql}</pre>
      {result && (
        <div className={styles.rows}>
          <ResultGrid label={title} result={result} view={view} onViewChange={setView} maxRows={GRID_ROWS} />
        </div>
      )}
    </Stop>
  );
}
