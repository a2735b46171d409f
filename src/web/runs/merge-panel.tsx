// Whether a finished run merges cleanly, and what to do about it.
import type { UseQueryResult } from '@tanstack/react-query';
import { GitMerge, GitPullRequestArrow } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import type { Mergeability, MergeMethod } from '../../common/operations/run-changes.ts';
import type { Run } from '../../common/operations/runs.ts';
import { mergeMessageOf } from '../../common/runs/review.ts';
import { countOf } from '../../common/words.ts';
import { api, invalidate, useAction, useApi, useWatch } from '../api/index.ts';
import { usePublication } from '../github/pull-request.tsx';
import {
  Button,
  Callout,
  ErrorCallout,
  Field,
  FormDialog,
  openDialog,
  SegmentedControl,
  Textarea,
  toast,
} from '../ui/index.ts';
import styles from './merge-panel.module.css';

const MAX_NAMED = 8;
const METHODS = [
  { value: 'merge', label: 'Merge commit' },
  { value: 'squash', label: 'Squash' },
] as const;

interface Props {
  run: Run;
  merge: Mergeability;
}

/** It changes with the run, and with the workspace's branches. */
export function useMergeability(run: Run): UseQueryResult<Mergeability> {
  useWatch(run.id, () => invalidate(api.runs.mergeability, { id: run.id }));
  return useApi(api.runs.mergeability, { id: run.id }, { watch: run.workspace.id });
}

export function MergePanel({ run }: { run: Run }): ReactNode {
  const { data: merge, error } = useMergeability(run);
  const workspace = useApi(api.workspaces.get, { id: run.workspace.id });
  const publication = usePublication(run.id).data;
  if (!merge) return error && <ErrorCallout error={error} />;
  if (merge.state === 'conflict') return <Conflict run={run} merge={merge} />;
  if (merge.state !== 'clean') return null;
  // A pull request is the way into a base that follows GitHub.
  if (merge.mirrored && !merge.proposal && publication?.repository) return null;
  if (merge.proposal) {
    return (
      <Callout tone="accent" title={`Proposed for ${merge.branch}`}>
        Fetch <code>{merge.proposal}</code> and push it to the remote. The run is merged once {merge.branch}{' '}
        has it.
      </Callout>
    );
  }
  const action = workspace.data?.actions.includes('push') && (
    <Button
      variant="primary"
      icon={GitMerge}
      onClick={() => openDialog((close) => <MergeDialog run={run} merge={merge} onClose={close} />)}
    >
      {merge.mirrored ? 'Propose…' : 'Merge…'}
    </Button>
  );
  return (
    <Callout
      tone="success"
      className={styles.panel}
      title={`Merges cleanly into ${merge.branch}`}
      action={action}
    >
      {remarksOn(merge)}
    </Callout>
  );
}

function remarksOn({ branch, behind, inherited, stats }: Mergeability): string {
  return [
    stats?.files === 0 && `${branch} has these changes already.`,
    behind > 0
      ? `${branch} has ${countOf(behind, 'commit')} that the agent has not seen.`
      : `The run has every commit of ${branch}.`,
    inherited > 0 &&
      `It also brings ${countOf(inherited, 'commit')} that the run started from: ${countOf(stats?.files ?? 0, 'file')} in all.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function Conflict({ run, merge: { branch, conflicts } }: Props): ReactElement {
  const maySteer = run.actions.includes('steer');
  return (
    <Callout
      tone="warning"
      className={styles.panel}
      title={`Conflicts with ${branch} in ${countOf(conflicts.length, 'file')}`}
      action={maySteer && <UpdateFromBase run={run} />}
    >
      <ul className={styles.files} aria-label="Conflicting files">
        {conflicts.slice(0, MAX_NAMED).map((path) => (
          <li key={path}>
            <code>{path}</code>
          </li>
        ))}
        {conflicts.length > MAX_NAMED && <li>and {conflicts.length - MAX_NAMED} more</li>}
      </ul>
      {maySteer ? 'The agent can merge' : `${run.owner.name} can have the agent merge`} the new {branch} and
      resolve this.
    </Callout>
  );
}

export function UpdateFromBase({ run }: { run: Run }): ReactElement {
  const update = useAction(api.runs.updateFromBase, {
    invalidates: [api.runs.get],
    onSuccess: () => toast('The agent has been asked to merge the new base'),
  });
  return (
    <Button
      icon={GitPullRequestArrow}
      loading={update.isPending}
      onClick={() => update.mutate({ id: run.id })}
    >
      Update from base
    </Button>
  );
}

function MergeDialog({ run, merge, onClose }: Props & { onClose(): void }): ReactElement {
  const [method, setMethod] = useState<MergeMethod>('merge');
  const [typed, setTyped] = useState<string>();
  const action = useAction(api.runs.merge, {
    inlineError: true,
    onSuccess({ branch, proposed }) {
      toast(proposed ? `Proposed on ${branch}` : `Merged into ${branch}`);
      onClose();
    },
  });
  const mirrored = `${merge.branch} follows a remote and will not move. The merge goes to a proposal branch, for you to push there.`;
  return (
    <FormDialog
      title={`${merge.mirrored ? 'Propose for' : 'Merge into'} ${merge.branch}`}
      description={merge.mirrored ? mirrored : `${countOf(merge.stats?.files ?? 0, 'file')} will change.`}
      submitLabel={merge.mirrored ? 'Make proposal' : 'Merge'}
      onClose={onClose}
      onSubmit={() =>
        action.mutate({ id: run.id, method, message: typed, commit: merge.commit ?? undefined })
      }
      disabled={typed?.trim() === ''}
      pending={action.isPending}
      error={action.error}
    >
      <SegmentedControl<MergeMethod> label="Method" options={METHODS} value={method} onChange={setMethod} />
      <Field
        label="Commit message"
        hint={
          method === 'merge'
            ? "The run's own commits stay in the history."
            : `One commit, by ${run.owner.name}.`
        }
      >
        <Textarea
          rows={3}
          value={typed ?? mergeMessageOf(method, run.name)}
          onChange={(event) => setTyped(event.target.value)}
        />
      </Field>
    </FormDialog>
  );
}
