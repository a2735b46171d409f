import { Link } from '@tanstack/react-router';
import { LockKeyhole, MailCheck } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { api, useAction, useMe } from '../api/index.ts';
import { Button, EmptyState, Page, Textarea } from '../ui/index.ts';

/** Shown for a 404. Nothing here depends on whether the resource exists. */
export function RequestAccess({ id }: { id: string }): ReactElement {
  const me = useMe();
  const [note, setNote] = useState('');
  const request = useAction(api.inbox.requestAccess);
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
          description={`It has not been shared with ${me.email}, or it is in the trash, or there is nothing here.`}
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
