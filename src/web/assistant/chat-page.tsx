import type { ReactElement } from 'react';
import { ResourcePage } from '../shell/index.ts';
import { ChatView } from './chat-view.tsx';

export function ChatPage({ id }: { id: string }): ReactElement {
  return (
    <ResourcePage id={id}>
      <ChatView chatId={id} />
    </ResourcePage>
  );
}
