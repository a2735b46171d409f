import { useNavigate } from '@tanstack/react-router';
import { ChevronDown, Maximize2, MessagesSquare, SquarePen, Users, X } from 'lucide-react';
import { Fragment, type ReactElement } from 'react';
import { api, useApi } from '../api/index.ts';
import { hrefOf, shareResource } from '../shell/index.ts';
import { Button, IconButton, Menu, MenuItem, MenuLabel, MenuSeparator, useStore } from '../ui/index.ts';
import styles from './chat.module.css';
import { ChatView } from './chat-view.tsx';
import { useOpenPage } from './open-page.ts';
import { changePanel, panel, togglePanel } from './panel-state.ts';

const LISTED = 12;

function show(chatId: string | undefined): void {
  changePanel({ chatId });
}

export function Panel(): ReactElement {
  const { chatId } = useStore(panel);
  const navigate = useNavigate();
  const page = useOpenPage();
  const { data, isError } = useApi(api.chats.get, { id: chatId ?? '' }, { enabled: chatId !== undefined });
  const chat = isError ? undefined : data;
  const notebookId = page?.resource.type === 'notebook' ? page.resource.id : undefined;
  return (
    <aside className={styles.panel} aria-label="Assistant">
      <header>
        <ChatMenu
          name={chat?.name ?? (chatId ? 'Chats' : 'New chat')}
          chatId={chatId}
          notebookId={notebookId}
        />
        {chatId && <IconButton icon={SquarePen} label="New chat" onClick={() => show(undefined)} />}
        {chat?.actions.includes('share') && (
          <IconButton icon={Users} label="Share this chat" onClick={() => shareResource(chat)} />
        )}
        {chat && (
          <IconButton
            icon={Maximize2}
            label="Open as a page"
            onClick={() => navigate({ to: hrefOf(chat) })}
          />
        )}
        <IconButton icon={X} label="Close the assistant" shortcut="Mod+J" onClick={togglePanel} />
      </header>
      <ChatView key={chatId} chatId={chatId} page={page} onStarted={show} />
    </aside>
  );
}

interface ChatMenuProps {
  name: string;
  chatId: string | undefined;
  notebookId: string | undefined;
}

function ChatMenu({ name, ...listed }: ChatMenuProps): ReactElement {
  const trigger = (
    <Button variant="ghost" className={styles.switcher} aria-label={`Switch chat: ${name}`}>
      <span>{name}</span>
      <ChevronDown size={14} />
    </Button>
  );
  return (
    <div className={styles.name}>
      <Menu trigger={trigger} align="start" className={styles.chats}>
        <ChatItems {...listed} />
      </Menu>
    </div>
  );
}

function ChatItems({ chatId, notebookId }: Omit<ChatMenuProps, 'name'>): ReactElement {
  const navigate = useNavigate();
  const here =
    useApi(api.chats.list, { notebookId, limit: LISTED }, { enabled: notebookId !== undefined }).data
      ?.items ?? [];
  const mine = useApi(api.chats.list, { view: 'mine', limit: LISTED }).data?.items ?? [];
  const groups = [
    { label: 'This notebook', chats: here },
    { label: 'Recent', chats: mine.filter(({ id }) => !here.some((chat) => chat.id === id)) },
  ];
  return (
    <>
      {groups
        .filter(({ chats }) => chats.length > 0)
        .map(({ label, chats }) => (
          <Fragment key={label}>
            <MenuLabel>{label}</MenuLabel>
            {chats.map(({ id, name }) => (
              <MenuItem key={id} checked={id === chatId} onSelect={() => show(id)}>
                {name}
              </MenuItem>
            ))}
          </Fragment>
        ))}
      <MenuSeparator />
      <MenuItem icon={MessagesSquare} onSelect={() => navigate({ to: '/chats' })}>
        All chats
      </MenuItem>
    </>
  );
}
