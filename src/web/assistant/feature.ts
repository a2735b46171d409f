import { Sparkles } from 'lucide-react';
import type { Feature } from '../shell/index.ts';
import { changePanel } from './panel-state.ts';

export const assistant: Feature = {
  routes: [
    { path: '/chats', load: async () => (await import('./chats-page.tsx')).ChatsPage },
    { path: '/chats/$id', load: async () => (await import('./chat-page.tsx')).ChatPage },
  ],
  commands: [
    {
      label: 'Ask the assistant',
      icon: Sparkles,
      keywords: ['new', 'chat'],
      needsModel: true,
      run: (go) =>
        location.pathname.startsWith('/chats')
          ? go('/chats')
          : changePanel({ isOpen: true, chatId: undefined }),
    },
  ],
};
