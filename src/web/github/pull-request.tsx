// A run's or a mission's pull request, with its checks.
import type { UseQueryResult } from '@tanstack/react-query';
import {
  CircleCheck,
  CircleDashed,
  CircleMinus,
  CircleX,
  GitMerge,
  GitPullRequest,
  GitPullRequestClosed,
  GitPullRequestDraft,
  RefreshCw,
} from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import type { Check, Publication, PullRequest } from '../../common/operations/github.ts';
import { api, useAction, useApi } from '../api/index.ts';
import { Badge, Button, Callout, IconButton, Item, Muted, openDialog, RelativeTime } from '../ui/index.ts';
import styles from './github.module.css';
import { PublishDialog } from './publish-dialog.tsx';

const STATES = {
  draft: { label: 'Draft', tone: 'neutral', Icon: GitPullRequestDraft },
  open: { label: 'Open', tone: 'accent', Icon: GitPullRequest },
  merged: { label: 'Merged', tone: 'success', Icon: GitMerge },
  closed: { label: 'Closed', tone: 'neutral', Icon: GitPullRequestClosed },
} as const;

const CHECK_ICONS = { failed: CircleX, pending: CircleDashed, passed: CircleCheck, skipped: CircleMinus };

export function usePublication(id: string, enabled = true): UseQueryResult<Publication> {
  return useApi(api.github.pullRequest, { id }, { watch: id, enabled });
}

export function PullRequestPanel({ id, workspaceId }: { id: string; workspaceId: string }): ReactNode {
  const { repository, ready, pullRequest } = usePublication(id).data ?? {};
  const workspace = useApi(api.workspaces.get, { id: workspaceId }, { enabled: Boolean(ready) });
  const update = useAction(api.github.publish);
  const mayPublish = ready && workspace.data?.actions.includes('push');
  const isUpdate = pullRequest?.outdated;
  const publish = mayPublish && (
    <Button
      variant="primary"
      icon={GitPullRequest}
      loading={update.isPending}
      onClick={() =>
        isUpdate
          ? update.mutate({ id, commit: ready.commit })
          : openDialog((close) => (
              <PublishDialog id={id} repository={repository ?? ''} ready={ready} onClose={close} />
            ))
      }
    >
      {isUpdate ? 'Push the newer work' : 'Open pull request…'}
    </Button>
  );
  if (pullRequest) return <Published id={id} pull={pullRequest} action={publish} />;
  if (!ready) return null;
  return (
    <section className={styles.pull} aria-label="Pull request">
      <header>
        <Item
          leading={<GitPullRequest />}
          title={`Ready for ${repository}`}
          description={
            mayPublish
              ? `Its commits are signed, and proposed for ${ready.base}.`
              : 'Someone who may push can open a pull request.'
          }
        />
        {publish}
      </header>
    </section>
  );
}

function Published({ id, pull, action }: { id: string; pull: PullRequest; action: ReactNode }): ReactElement {
  const { url, title, number, state, base, checks, publishedBy, checkedAt, problem } = pull;
  const { label, tone, Icon } = STATES[state];
  const isConnected = Boolean(useApi(api.github.status, {}).data?.account);
  const refresh = useAction(api.github.refresh);
  return (
    <section className={styles.pull} aria-label="Pull request">
      <header>
        <Item
          leading={<Icon />}
          title={
            <a href={url} target="_blank" rel="noreferrer">
              {title} <Muted>#{number}</Muted>
            </a>
          }
          description={
            <>
              Into {base}, by {publishedBy.name}. Checked <RelativeTime at={checkedAt} />.
            </>
          }
        />
        <Badge tone={tone}>{label}</Badge>
        {isConnected && state !== 'merged' && (
          <IconButton
            icon={RefreshCw}
            label="Ask GitHub now"
            loading={refresh.isPending}
            onClick={() => refresh.mutate({ id })}
          />
        )}
        {action}
      </header>
      {problem && (
        <Callout tone="warning" title={problem.message}>
          {problem.remedy}
        </Callout>
      )}
      {checks.length > 0 && <Checks checks={checks} />}
    </section>
  );
}

function Checks({ checks }: { checks: Check[] }): ReactElement {
  const states = checks.map(({ state }) => state);
  const counts = [...new Set(states)].map(
    (state) => `${states.filter((each) => each === state).length} ${state}`,
  );
  return (
    <details className={styles.checks} open={states.includes('failed')}>
      <summary>Checks: {counts.join(', ')}</summary>
      <ul>
        {checks.map(({ name, state, summary, url }) => {
          const Icon = CHECK_ICONS[state];
          return (
            <li key={`${name} ${url}`} data-state={state}>
              <Icon role="img" aria-label={state} />
              {url ? (
                <a href={url} target="_blank" rel="noreferrer">
                  {name}
                </a>
              ) : (
                <span>{name}</span>
              )}
              <Muted>{summary}</Muted>
            </li>
          );
        })}
      </ul>
    </details>
  );
}
