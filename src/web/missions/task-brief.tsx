// What a task was asked to do, and why.
import { useQuery } from '@tanstack/react-query';
import { Gavel, Pin } from 'lucide-react';
import { lazy, type ReactElement, type ReactNode, Suspense, useState } from 'react';
import { cardIdOf } from '../../common/documents/cards.ts';
import type { Mission, TaskSources } from '../../common/operations/missions.ts';
import { api, keyOf, useApi } from '../api/index.ts';
import { Markdown } from '../markdown/index.ts';
import { Loaded, Muted, RelativeTime, SkeletonRows } from '../ui/index.ts';
import styles from './missions.module.css';
import type { OnTask } from './steering.tsx';

const PinnedResult = lazy(async () => ({
  default: (await import('../evidence/pinned-result.tsx')).PinnedResult,
}));

export function Part({ title, children }: { title: string; children: ReactNode }): ReactElement {
  return (
    <div className={styles.part}>
      <h4>{title}</h4>
      {children}
    </div>
  );
}

export function Paths({ paths }: { paths: string[] }): ReactElement {
  return (
    <div className={styles.paths}>
      {[...new Set(paths)].map((path) => (
        <code key={path}>{path}</code>
      ))}
    </div>
  );
}

/** An agent is given these words as they are, so they are shown as they are: Markdown could hide some. */
export function TaskBrief({ mission, task }: OnTask): ReactElement {
  const sources = useSources(mission)?.find(({ taskId }) => taskId === task.id);
  const needed = mission.tasks.filter(({ id }) => task.dependsOn.includes(id));
  return (
    <div className={styles.parts}>
      <Part title="Goal">
        <p className={styles.written}>{task.goal}</p>
      </Part>
      {task.context && (
        <Part title="Context">
          <p className={styles.written}>{task.context}</p>
        </Part>
      )}
      {task.acceptance.length > 0 && (
        <Part title="Acceptance criteria">
          <ul>
            {[...new Set(task.acceptance)].map((criterion) => (
              <li key={criterion}>{criterion}</li>
            ))}
          </ul>
        </Part>
      )}
      {task.paths.length > 0 && (
        <Part title="Expected paths">
          <Paths paths={task.paths} />
        </Part>
      )}
      {needed.length > 0 && (
        <Part title="Depends on">
          <p>{needed.map(({ title }) => title).join(', ')}</p>
        </Part>
      )}
      {sources && mission.document && <Sources sources={sources} documentId={mission.document.id} />}
    </div>
  );
}

function useSources({ id, document, graphRevision, planRevision }: Mission): TaskSources[] | undefined {
  return useQuery({
    queryKey: [...keyOf(api.missions.sources, { id }), graphRevision, planRevision],
    queryFn: ({ signal }) => api.missions.sources({ id }, { signal }),
    enabled: document !== null,
    staleTime: Number.POSITIVE_INFINITY,
  }).data?.items;
}

function Sources({
  sources: { passages, decisions, evidence },
  documentId,
}: {
  sources: TaskSources;
  documentId: string;
}): ReactElement {
  const prose = passages.filter(({ markdown }) => !cardIdOf(markdown));
  return (
    <>
      {prose.length > 0 && (
        <Part title="From the plan">
          <blockquote className={styles.passage}>
            <Markdown source={prose.map(({ markdown }) => markdown).join('\n\n')} />
          </blockquote>
        </Part>
      )}
      {decisions.length > 0 && (
        <Part title="Decisions">
          {decisions.map(({ id, subject, answer, decidedBy, decidedAt }) => (
            <div key={id} className={styles.decision}>
              <Gavel size={14} />
              <p>
                {subject} <strong>{answer}</strong>
                <br />
                <Muted>
                  {decidedBy.name} · <RelativeTime at={decidedAt} />
                </Muted>
              </p>
            </div>
          ))}
        </Part>
      )}
      {evidence.length > 0 && (
        <Part title="Evidence">
          {evidence.map((piece) => (
            <Evidence key={piece.pinId} piece={piece} documentId={documentId} />
          ))}
        </Part>
      )}
    </>
  );
}

/** The pin that was approved, whatever has been pinned since. */
function Evidence({
  piece,
  documentId,
}: {
  piece: TaskSources['evidence'][number];
  documentId: string;
}): ReactElement {
  const [isOpen, setOpen] = useState(false);
  const pins = useApi(api.evidence.pins, { id: documentId, evidenceId: piece.id }, { enabled: isOpen });
  const pin = pins.data?.items.find(({ id }) => id === piece.pinId);
  return (
    <details className={styles.evidence} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <Pin size={14} /> {piece.title}
      </summary>
      <pre>{piece.sql}</pre>
      {isOpen && (
        <Suspense fallback={<SkeletonRows />}>
          <Loaded query={pins}>{() => pin && <PinnedResult {...pin} />}</Loaded>
        </Suspense>
      )}
    </details>
  );
}
