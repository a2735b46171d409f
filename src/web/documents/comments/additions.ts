import { MessageSquare, MessagesSquare } from 'lucide-react';
import { lazy } from 'react';
import { useChat, useOpenCount } from '../../comments/index.ts';
import type { Panel } from '../additions.ts';

export const COMMENTS_PANEL: Panel = {
  name: 'comments',
  label: 'Comments',
  icon: MessageSquare,
  useCount: useOpenCount,
  Component: lazy(async () => ({ default: (await import('./panel.tsx')).DocumentComments })),
};

export const CHAT_PANEL: Panel = {
  name: 'chat',
  label: 'Chat',
  icon: MessagesSquare,
  useCount: ({ id }) => useChat(id).data?.unread,
  Component: lazy(async () => ({ default: (await import('../../comments/chat-panel.tsx')).ChatPanel })),
};
