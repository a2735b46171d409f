import { useNavigate } from '@tanstack/react-router';
import { api, useAction } from '../api/index.ts';
import { hrefOf } from '../shell/index.ts';

export function useStartChat(assistantId: string): { start(): void; isPending: boolean } {
  const navigate = useNavigate();
  const { mutate, isPending } = useAction(api.chats.create, {
    onSuccess: (chat) => navigate({ to: hrefOf(chat) }),
  });
  return { start: () => mutate({ assistantId }), isPending };
}
