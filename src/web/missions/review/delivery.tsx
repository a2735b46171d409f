import { Link } from '@tanstack/react-router';
import { GitMerge } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import type { Candidate, Mission } from '../../../common/operations/missions.ts';
import { countOf } from '../../../common/words.ts';
import { api, invalidate, useAction } from '../../api/index.ts';
import { PullRequestPanel, usePublication } from '../../github/pull-request.tsx';
import { hrefOf } from '../../shell/index.ts';
import { askToConfirm, Button, Callout, CopyField, Muted, RelativeTime } from '../../ui/index.ts';
import { outsidePathsOf, shortCommit } from '../states.tsx';
import { useRights, useTarget } from '../use-mission.ts';

export function Deliver({ mission, candidate }: { mission: Mission; candidate: Candidate }): ReactElement {
  const { id } = mission;
  const { commit, commits, stats } = candidate;
  const target = useTarget(mission);
  const deliver = useAction(api.missions.deliver);
  const outside = new Set(mission.tasks.flatMap(outsidePathsOf)).size;
  async function confirm(): Promise<void> {
    const description = (
      <>
        <code>{target}</code> moves from <code>{shortCommit(candidate.onto)}</code> to exactly{' '}
        <code>{shortCommit(commit)}</code>, which passed verification: {countOf(commits.length, 'commit')},
        changing {countOf(stats.files, 'file')}
        {outside > 0 && `, ${outside} of them outside the expected paths`}. A mirrored branch gets a proposal
        branch instead.
      </>
    );
    if (
      await askToConfirm({
        title: `Deliver to ${target}?`,
        description,
        confirmLabel: 'Deliver',
        danger: false,
      })
    )
      deliver.mutate({ id, commit }, { onError: () => invalidate(api.missions.get, { id }) });
  }
  if (!useRights(mission).deliver) return <Muted>Someone who may push can deliver it.</Muted>;
  return (
    <Button size="sm" variant="primary" icon={GitMerge} loading={deliver.isPending} onClick={confirm}>
      Deliver {shortCommit(commit)}
    </Button>
  );
}

export function Delivered({ mission }: { mission: Mission }): ReactNode {
  const { id, delivery, candidate, workspace } = mission;
  const isOnGitHub = Boolean(usePublication(id, Boolean(delivery && workspace)).data?.repository);
  if (!delivery || !candidate) return null;
  const { by, at, branch, proposed } = delivery;
  const commits = workspace && (
    <Button size="sm" asChild>
      <Link to={hrefOf({ type: 'workspace', id: workspace.id })} search={{ view: 'commits', branch }}>
        Commits
      </Link>
    </Button>
  );
  return (
    <>
      <Callout
        tone="success"
        title={`${proposed ? 'Proposed on' : 'Delivered to'} ${branch}`}
        action={commits}
      >
        {by.name} delivered <code>{shortCommit(candidate.commit)}</code> <RelativeTime at={at} />.
        {proposed && !isOnGitHub && (
          <>
            {' '}
            The target is mirrored, so push this branch upstream and open a pull request there.
            <CopyField label="branch" value={branch} />
          </>
        )}
      </Callout>
      {workspace && <PullRequestPanel id={id} workspaceId={workspace.id} />}
    </>
  );
}
