import { useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import type { Schedule } from '../../common/operations/schedules.ts';
import { api, useAction } from '../api/index.ts';
import { PartDiff } from '../history/part-diff.tsx';
import { Button, Callout, FormDialog, Loaded, Muted, openDialog, toast } from '../ui/index.ts';
import { Facts } from './facts.tsx';

export function ReviewCallout({ schedule }: { schedule: Schedule }): ReactElement {
  const { id, proposedBy, target } = schedule;
  const review = (
    <Button size="sm" onClick={() => openDialog((close) => <ReviewDialog id={id} onClose={close} />)}>
      Review
    </Button>
  );
  if (!proposedBy) {
    return (
      <Callout tone="warning" title="There are edits that are not your own" action={review}>
        It goes on with what you last accepted. Later edits of yours wait too.
      </Callout>
    );
  }
  return (
    <Callout tone="warning" title={`${proposedBy} set this up for you`} action={review}>
      Until you accept it,{' '}
      {target.type === 'task' ? 'it launches nothing' : 'it only reads, and tells only your Inbox'}.
    </Callout>
  );
}

/** What is shown stays as it was read: accepting fails, and reads it again, if anything has changed since. */
function ReviewDialog({ id, onClose }: { id: string; onClose(): void }): ReactElement {
  const review = useQuery({
    queryKey: ['schedule review', id],
    // In this order, so that the fingerprint is never of later settings than those shown.
    queryFn: async () => ({
      ...(await api.schedules.review({ id })),
      schedule: await api.schedules.get({ id }),
    }),
    staleTime: Infinity,
    gcTime: 0,
  });
  function reread(error: unknown): never {
    void review.refetch();
    throw error;
  }
  const accept = useAction((fingerprint: string) => api.schedules.accept({ id, fingerprint }).catch(reread), {
    inlineError: true,
    invalidates: [api.schedules.get, api.schedules.list],
    onSuccess() {
      onClose();
      toast('Accepted');
    },
  });
  return (
    <FormDialog
      title="Review"
      description="If you accept this, it runs with your rights."
      size="lg"
      submitLabel="Accept"
      disabled={!review.data}
      pending={accept.isPending}
      error={accept.error}
      onSubmit={() => review.data && accept.mutate(review.data.fingerprint)}
      onClose={onClose}
    >
      <Loaded query={review}>
        {({ schedule, changes }) => (
          <>
            {schedule.proposedBy && <strong>{schedule.description}</strong>}
            {schedule.proposedBy && <Facts schedule={schedule} />}
            {changes.length === 0 && <Muted>Nothing that runs has changed.</Muted>}
            {changes.map((part) => (
              <PartDiff key={`${part.label} ${part.change}`} part={part}>
                {null}
              </PartDiff>
            ))}
          </>
        )}
      </Loaded>
    </FormDialog>
  );
}
