import type { ReactElement } from 'react';
import { api, useAction, useApi } from '../api/index.ts';
import { Callout, Switch } from '../ui/index.ts';

/** What the share dialog adds for a chat. */
export function ChatSharing({ id }: { id: string }): ReactElement {
  const { data: chat } = useApi(api.chats.get, { id });
  const update = useAction(api.chats.update, { invalidates: [api.chats.get, api.sharing.get] });
  return (
    <>
      <Callout tone="warning">
        Readers see the whole chat live, with the rows that its tools returned, even from data that they
        cannot query. They cannot send.
      </Callout>
      {chat?.notebookId && (
        <Switch
          label="Share with whoever can view its notebook"
          checked={chat.sharedWithNotebook}
          onChange={(sharedWithNotebook) => update.mutate({ id, sharedWithNotebook })}
        />
      )}
    </>
  );
}
