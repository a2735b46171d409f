import { Link, useNavigate, useSearch } from '@tanstack/react-router';
import { ChevronDown, ChevronRight } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { ErrorBody } from '../../common/errors.ts';
import type { Firing, FiringStep, Schedule } from '../../common/operations/schedules.ts';
import type { View } from '../../common/results/views.ts';
import { FIRINGS_WITH_RESULTS } from '../../common/schedules/limits.ts';
import { countOf } from '../../common/words.ts';
import { api, useApi, usePagedApi } from '../api/index.ts';
import { CutMark, durationOf, ExportMenu, FilterChips, ResultGrid } from '../queries/index.ts';
import { StateIcon } from '../runs/run-state.tsx';
import { hrefOf } from '../shell/index.ts';
import { Badge, Callout, Loaded, LoadMore, Muted, Section } from '../ui/index.ts';
import styles from './schedules.module.css';
import { FIRING_VIEWS, momentIn } from './states.tsx';

const GRID_ROWS = 8;
/** Nothing signals that a report has arrived. */
const POLL_MS = 2000;
const DELIVERY_WORDS = { sending: 'Sending to', sent: 'Sent to', failed: 'Not sent to' };

export function History({ schedule }: { schedule: Schedule }): ReactElement {
  const { id } = schedule;
  const navigate = useNavigate();
  const search: { firing?: string } = useSearch({ strict: false });
  const [isSending, setSending] = useState(false);
  const firings = usePagedApi(
    api.schedules.history,
    { id },
    { watch: id, refetchInterval: isSending && POLL_MS },
  );
  const sends =
    firings.data?.some(({ deliveries }) => deliveries.some(({ state }) => state === 'sending')) ?? false;
  if (sends !== isSending) setSending(sends);
  const toggle = (firing: string): unknown =>
    navigate({ to: '.', search: { firing: firing === search.firing ? undefined : firing }, replace: true });
  return (
    <Section title="History">
      <Loaded query={firings}>
        {(items) =>
          items.length === 0 ? (
            <Muted>It has not run yet. Run it now to see what it gives.</Muted>
          ) : (
            <ul className={styles.firings} aria-label="History">
              {items.map((firing) => (
                <li key={firing.id}>
                  <Heading
                    firing={firing}
                    timezone={schedule.timezone}
                    isOpen={firing.id === search.firing}
                    onToggle={() => toggle(firing.id)}
                  />
                  {firing.id === search.firing && <Details firing={firing} />}
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
      <LoadMore query={firings} />
    </Section>
  );
}

function outcomeOf({ error, steps, runId, status }: Firing): string {
  if (error) return error.message;
  if (runId) return status === 'running' ? 'Its run is at work' : 'Its run completed';
  const tables = steps.filter(({ rowCount }) => rowCount !== null);
  return tables.map(({ label, rowCount }) => `${label}: ${countOf(rowCount ?? 0, 'row')}`).join(' · ');
}

interface HeadingProps {
  firing: Firing;
  timezone: string;
  isOpen: boolean;
  onToggle(): void;
}

function Heading({ firing, timezone, isOpen, onToggle }: HeadingProps): ReactElement {
  const { status, dueAt, startedAt, durationMs, readOnly, deliveries } = firing;
  return (
    <button type="button" className={styles.firing} aria-expanded={isOpen} onClick={onToggle}>
      <StateIcon {...FIRING_VIEWS[status]} />
      <span className={styles.moment}>{momentIn(timezone, dueAt ?? startedAt)}</span>
      <span className={styles.outcome}>{outcomeOf(firing)}</span>
      {deliveries.some(({ error }) => error) && <Badge tone="warning">Not sent</Badge>}
      {readOnly && <Badge>Read-only</Badge>}
      {dueAt === null && <Badge>By hand</Badge>}
      <span className={styles.duration}>{durationMs !== null && durationOf(durationMs)}</span>
      {isOpen ? <ChevronDown /> : <ChevronRight />}
    </button>
  );
}

function Failure({ error }: { error: ErrorBody }): ReactElement {
  return (
    <Callout tone="danger" title={error.message}>
      {error.remedy}
    </Callout>
  );
}

function Details({
  firing: { error, steps, runId, skipped, status, deliveries },
}: {
  firing: Firing;
}): ReactElement {
  return (
    <div className={styles.details}>
      {error && !steps.some((step) => step.error) && <Failure error={error} />}
      {deliveries.map(({ id, state, to, error: why }) => (
        <Muted key={id}>
          {DELIVERY_WORDS[state]} {to}. {why}
        </Muted>
      ))}
      {skipped > 0 && <Muted>{countOf(skipped, 'later time')} passed unused while this ran.</Muted>}
      {runId && <Link to={hrefOf({ id: runId, type: 'run' })}>Open its run</Link>}
      {steps.length === 0 && !runId && !error && (
        <Muted>{status === 'running' ? 'No query has ended yet.' : 'There was nothing to run.'}</Muted>
      )}
      {steps.map((step) => (
        <Step key={step.id} step={step} />
      ))}
    </div>
  );
}

function Step({ step: { label, rowCount, command, resultId, error } }: { step: FiringStep }): ReactElement {
  const [view, setView] = useState<View>({});
  const query = useApi(
    api.results.get,
    { id: resultId ?? '' },
    { enabled: Boolean(resultId), staleTime: Infinity },
  );
  const result = resultId ? query.data : undefined;
  return (
    <section className={styles.step} aria-label={label}>
      <header>
        <strong>{label}</strong>
        <Muted>{rowCount === null ? command : countOf(rowCount, 'row')}</Muted>
        {result?.cut && <CutMark cut={result.cut} />}
        {result && <ExportMenu result={result} view={view} fileName={label} />}
      </header>
      {error && <Failure error={error} />}
      {rowCount !== null && !resultId && (
        <Muted>Rows are kept for at most the last {FIRINGS_WITH_RESULTS} times.</Muted>
      )}
      {resultId && (
        <Loaded query={query}>
          {(loaded) => (
            <>
              <FilterChips
                columns={loaded.columns}
                filters={view.filters}
                onChange={(filters) => setView({ ...view, filters })}
              />
              <div className={styles.grid}>
                <ResultGrid
                  label={label}
                  result={loaded}
                  view={view}
                  onViewChange={setView}
                  maxRows={GRID_ROWS}
                />
              </div>
            </>
          )}
        </Loaded>
      )}
    </section>
  );
}
