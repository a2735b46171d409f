import { Link, useNavigate, useSearch } from '@tanstack/react-router';
import { GitCommitHorizontal, Route } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Why } from '../../common/operations/why.ts';
import { api, useApi } from '../api/index.ts';
import { Button, Callout, EmptyState, Input, Loaded, Page, RelativeTime } from '../ui/index.ts';
import { OriginTrail, Stop } from './origin-trail.tsx';
import styles from './why.module.css';

/** `id` is the workspace's. */
export function WhyPage({ id }: { id: string }): ReactElement {
  const navigate = useNavigate();
  const search: { at?: unknown; branch?: unknown } = useSearch({ strict: false });
  const at = String(search.at ?? '');
  const branch = search.branch === undefined ? undefined : String(search.branch);
  const why = useApi(api.missions.why, { id, at, branch }, { enabled: at !== '' });
  const workspace = useApi(api.resources.get, { id });
  const back = workspace.data && (
    <Button asChild variant="ghost">
      <Link to={`/workspaces/${id}` as string}>{workspace.data.name}</Link>
    </Button>
  );
  return (
    <Page title="Why" layout="narrow" actions={back}>
      <form
        className={styles.ask}
        action={(form) => void navigate({ to: '.', search: { at: String(form.get('at')).trim(), branch } })}
      >
        <Input
          key={at}
          mono
          name="at"
          aria-label="Commit, or file and line"
          placeholder="src/cart.ts:42, or a commit"
          defaultValue={at}
        />
        <Button type="submit">Trace</Button>
      </form>
      {at === '' ? (
        <EmptyState
          icon={Route}
          title="Ask why code exists"
          description="A line or a commit leads to its task, its plan, and the decisions and data behind that."
        />
      ) : (
        <Loaded query={why}>{(found) => <Trail why={found} />}</Loaded>
      )}
    </Page>
  );
}

function Trail({ why: { commit, line, origins, hidden, run } }: { why: Why }): ReactElement {
  return (
    <>
      <ol className={styles.trail} aria-label="Trail">
        <Stop icon={GitCommitHorizontal} label="Commit" title={commit.subject}>
          <p>
            <code>{commit.id.slice(0, 10)}</code> · {commit.author} · <RelativeTime at={commit.committedAt} />
          </p>
          {line && <pre>{`${line.number}  ${line.text}`}</pre>}
          {run && (
            <p>
              Made by the run <Link to={`/runs/${run.id}` as string}>{run.name}</Link>, outside any mission.
            </p>
          )}
        </Stop>
        {origins.map((origin) => (
          <OriginTrail key={`${origin.mission.id} ${origin.task.id} ${origin.run?.id}`} origin={origin} />
        ))}
      </ol>
      {hidden > 0 && (
        <Callout>This commit names work of a mission that you may not view, or that is gone.</Callout>
      )}
      {origins.length + hidden === 0 && !run && (
        <Callout>No mission or run is known to have made this commit.</Callout>
      )}
    </>
  );
}
