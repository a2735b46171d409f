import { Link } from '@tanstack/react-router';
import { GitBranch } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Run } from '../../common/operations/runs.ts';
import { HOLD_WORDS } from '../../common/runs/launch-steps.ts';
import { isLive } from '../../common/runs/states.ts';
import { countOf } from '../../common/words.ts';
import { RunMail } from '../coordination/run-mail.tsx';
import { PullRequestPanel } from '../github/pull-request.tsx';
import { hrefOf } from '../shell/index.ts';
import { Callout, CopyField, Item } from '../ui/index.ts';
import { MergePanel } from './merge-panel.tsx';
import { HandOverOffer } from './run-hand-over.tsx';
import styles from './run-page.module.css';

/** What went wrong, and once the run has ended, where its work is. */
export function RunOutcome({ run }: { run: Run }): ReactElement {
  const tone = run.state === 'failed' || run.unpublished ? 'danger' : 'warning';
  const isPublished = run.commit !== null && !isLive(run.state);
  return (
    <div className={styles.outcome}>
      <HandOverOffer run={run} />
      {run.heldBy && (
        <Callout tone={run.heldBy === 'budget' ? 'warning' : undefined} title={HOLD_WORDS[run.heldBy].cause}>
          {HOLD_WORDS[run.heldBy].outlook}
        </Callout>
      )}
      <RunMail run={run} />
      {run.problem && run.attention !== 'question' && (
        <Callout tone={tone} title={run.problem.message}>
          {run.problem.remedy}
        </Callout>
      )}
      {run.notices.map((notice) => (
        <Callout key={notice}>{notice}</Callout>
      ))}
      {run.role && <PartOfMission run={run} />}
      {isPublished && run.role !== 'check' && <Published run={run} />}
      {isPublished && !run.role && <MergePanel run={run} />}
      {!run.role && <PullRequestPanel id={run.id} workspaceId={run.workspace.id} />}
    </div>
  );
}

function PartOfMission({ run: { role, mission } }: { run: Run }): ReactElement {
  const link = mission ? (
    <Link className={styles.mission} to={hrefOf({ id: mission.id, type: 'mission' })}>
      {mission.name}
    </Link>
  ) : (
    'a mission'
  );
  return (
    <Callout>
      {role === 'check' ? (
        <>This run verifies the work of {link}. It cannot be steered.</>
      ) : (
        <>
          This run is part of {link}, which verifies and delivers its work. Once that is accepted, more from
          this run does not count: send the task back there instead.
        </>
      )}
    </Callout>
  );
}

function Published({ run }: { run: Run }): ReactElement {
  const files = run.stats?.files ?? 0;
  const changed = files > 0 ? `${countOf(files, 'file')} changed` : 'Nothing changed';
  return (
    <section className={styles.published} aria-label="Published branch">
      <Item
        leading={<GitBranch />}
        title={<code>{run.branch}</code>}
        description={`${changed} since ${run.baseBranch}. Fetch the branch from your clone.`}
      />
      <CopyField label="pull command" value={`aether pull ${run.id}`} />
    </section>
  );
}
