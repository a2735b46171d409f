import { Link } from '@tanstack/react-router';
import { LockKeyhole, MailCheck } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';
import { api, invalidate, useAction, useApi, useMe } from '../api/index.ts';
import { Button, EmptyState, Page, Textarea } from '../ui/index.ts';

const ANSWER_POLL_MS = 3000;

/** Shown for a 404. Nothing here depends on whether the resource exists. */
export function RequestAccess({ id }: { id: string }): ReactElement {
  const me = useMe();
  const [note, setNote] = useState('');
  const request = useAction(api.inbox.requestAccess);
  // Every refusal is audited, so the resource is asked for again only when something arrives in the Inbox.
  const inbox = useApi(
    api.inbox.list,
    { limit: 1 },
    { refetchInterval: request.isSuccess && ANSWER_POLL_MS },
  );
  const newest = inbox.data?.items[0]?.id;
  useEffect(() => {
    if (newest) void invalidate(api.resources.get, { id });
  }, [newest, id]);

  const back = (
    <Button asChild>
      <Link to="/library">Go to the Library</Link>
    </Button>
  );
  return (
    <Page title="No access">
      {request.isSuccess ? (
        <EmptyState
          icon={MailCheck}
          title="Request sent"
          description="If this link leads to something, its owner has been asked. You will hear in your Inbox when they share it."
        >
          {back}
        </EmptyState>
      ) : (
        <EmptyState
          icon={LockKeyhole}
          title="You cannot open this link"
          description={`It has not been shared with ${me.email}, or there is nothing here.`}
        >
          <Textarea
            aria-label="Note to the owner"
            placeholder="Add a note for the owner (optional)"
            maxLength={500}
            value={note}
            onChange={(event) => setNote(event.target.value)}
          />
          <Button
            variant="primary"
            loading={request.isPending}
            onClick={() => request.mutate({ id, note: note.trim() || undefined })}
          >
            Request access
          </Button>
          {back}
        </EmptyState>
      )}
    </Page>
  );
}
