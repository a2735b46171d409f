import { Link, useNavigate, useSearch } from '@tanstack/react-router';
import { MessageSquare } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Chat } from '../../common/operations/chats.ts';
import { api, useApi, usePagedApi } from '../api/index.ts';
import { hrefOf, OWNER_COLUMN, ResourceTable } from '../shell/index.ts';
import {
  Badge,
  Button,
  type Column,
  DropZone,
  EmptyState,
  Item,
  Muted,
  Page,
  RelativeTime,
  TabLinks,
} from '../ui/index.ts';
import { useAssistantsAvailable } from './available.ts';
import { Composer, DROP_LABEL } from './composer/composer.tsx';
import { useDraft } from './composer/use-draft.ts';

const REFRESH_MS = 5000;

const STATES = {
  idle: null,
  working: <Badge tone="accent">Working</Badge>,
  waiting: <Badge tone="warning">Waiting</Badge>,
};

const COLUMNS: Column<Chat>[] = [
  {
    header: 'Name',
    cell: (chat) => (
      <Item
        leading={<MessageSquare />}
        title={<Link to={hrefOf(chat)}>{chat.name}</Link>}
        trailing={STATES[chat.state]}
      />
    ),
  },
  {
    header: 'Assistant',
    width: 140,
    secondary: true,
    cell: ({ assistant }) => <Muted>{assistant.name}</Muted>,
  },
  {
    header: 'Updated',
    width: 120,
    secondary: true,
    cell: ({ updatedAt }) => <RelativeTime at={updatedAt} />,
  },
];

export function ChatsPage(): ReactElement {
  const { view }: { view?: string } = useSearch({ strict: false });
  const isShared = view === 'shared';
  const chats = usePagedApi(
    api.chats.list,
    { view: isShared ? 'shared' : 'mine' },
    { refetchInterval: REFRESH_MS },
  );
  const isAvailable = useAssistantsAvailable();
  const isOff = useApi(api.models.list, {}).data?.enabled === false;
  const whyNot = isOff
    ? 'Assistants are turned off on this server.'
    : 'Chats need a model, which an org admin adds in Settings.';
  const how = isAvailable ? 'Ask a question above, or open the assistant beside any page.' : whyNot;
  return (
    <Page
      title="Chats"
      layout="narrow"
      actions={
        isAvailable && (
          <Button variant="ghost" asChild>
            <Link to="/settings/assistants">Assistants</Link>
          </Button>
        )
      }
    >
      {isAvailable && <NewChat />}
      <TabLinks label="Views">
        <Link to="/chats" search={{}} activeOptions={{ exact: true }}>
          Mine
        </Link>
        <Link to="/chats" search={{ view: 'shared' }}>
          Shared with me
        </Link>
      </TabLinks>
      <ResourceTable
        label="Chats"
        query={chats}
        columns={isShared ? COLUMNS.with(1, OWNER_COLUMN) : COLUMNS}
        empty={
          <EmptyState
            icon={MessageSquare}
            title={isShared ? 'No chat is shared with you' : 'No chats yet'}
            description={isShared ? 'You can read a shared chat live, but not send in it.' : how}
          />
        }
      />
    </Page>
  );
}

function NewChat(): ReactElement {
  const navigate = useNavigate();
  const draft = useDraft({ onStarted: (id) => navigate({ to: hrefOf({ id, type: 'chat' }) }) });
  return (
    <DropZone label={DROP_LABEL} onFiles={(files) => draft.attach.mutate(files)}>
      <Composer draft={draft} />
    </DropZone>
  );
}
