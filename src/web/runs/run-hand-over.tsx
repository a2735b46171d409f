import { type ReactElement, type ReactNode, useState } from 'react';
import type { Run } from '../../common/operations/runs.ts';
import { api, useAction, useApi, useMe } from '../api/index.ts';
import { Button, Callout, Choice, FormDialog, memberOptions, openDialog } from '../ui/index.ts';
import styles from './run-page.module.css';

export function handOver(run: Run): void {
  openDialog((close) => <HandOverDialog run={run} onClose={close} />);
}

function HandOverDialog({ run, onClose }: { run: Run; onClose(): void }): ReactElement {
  const people = useApi(api.sharing.get, { id: run.workspace.id }).data?.people;
  const members = people
    ?.filter(({ member, actions }) => actions.includes('launch') && member.id !== run.owner.id)
    .map(({ member }) => member);
  const [chosen, setChosen] = useState<string>();
  const memberId = chosen ?? members?.[0]?.id;
  const offer = useAction(api.runs.handOver, { inlineError: true, onSuccess: onClose });
  return (
    <FormDialog
      title="Hand this run over"
      description="Nothing changes until they accept. Its work is then published, and it starts again as theirs, with their home and sign-ins."
      submitLabel="Ask them"
      onClose={onClose}
      onSubmit={() => memberId && offer.mutate({ id: run.id, memberId })}
      disabled={!memberId}
      pending={offer.isPending}
      error={offer.error}
    >
      {members?.length === 0 ? (
        <Callout>Nobody else may launch in {run.workspace.name}. Share it with a collaborator first.</Callout>
      ) : (
        <Choice
          label="New owner"
          options={memberOptions(members)}
          value={memberId ?? ''}
          onChange={setChosen}
        />
      )}
    </FormDialog>
  );
}

export function HandOverOffer({ run }: { run: Run }): ReactNode {
  const me = useMe();
  const accept = useAction(api.runs.accept);
  const decline = useAction(api.runs.decline);
  if (!run.offeredTo) return null;

  const isMine = run.offeredTo.id === me.id;
  const buttons = (isMine || run.actions.includes('manage')) && (
    <div className={styles.answers}>
      <Button size="sm" loading={decline.isPending} onClick={() => decline.mutate({ id: run.id })}>
        {isMine ? 'Decline' : 'Withdraw'}
      </Button>
      {isMine && (
        <Button
          size="sm"
          variant="primary"
          loading={accept.isPending}
          onClick={() => accept.mutate({ id: run.id })}
        >
          Take over
        </Button>
      )}
    </div>
  );
  if (!isMine)
    return <Callout action={buttons}>{run.offeredTo.name} is asked to take this run over.</Callout>;
  return (
    <Callout tone="accent" title="You are asked to take this run over.">
      <p className={styles.offer}>
        Its agent starts again on its branch, task and messages, with your home and the keys and sign-ins kept
        there.
      </p>
      {buttons}
    </Callout>
  );
}
