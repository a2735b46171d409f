// The ways into the panel. They are part of the shell, so they stay small.
import { useLocation } from '@tanstack/react-router';
import { Sparkles } from 'lucide-react';
import { lazy, type ReactNode, Suspense, useEffect } from 'react';
import { api, useAction } from '../api/index.ts';
import { Button, IconButton, onShortcut, useStore } from '../ui/index.ts';
import { useAssistantsAvailable } from './available.ts';
import { changePanel, panel, togglePanel } from './panel-state.ts';

const Panel = lazy(async () => ({ default: (await import('./panel.tsx')).Panel }));

/** The pages of chats need no second chat beside them. */
function useHasPanel(): boolean {
  const isInChats = useLocation({ select: ({ pathname }) => pathname.startsWith('/chats') });
  return useAssistantsAvailable() && !isInChats;
}

/** For a page with a panel of its own, to make room. */
export function useIsAssistantOpen(): boolean {
  const { isOpen } = useStore(panel);
  return useHasPanel() && isOpen;
}

const toggleOnShortcut = onShortcut('j', () => togglePanel());

export function AssistantPanelHost(): ReactNode {
  const hasPanel = useHasPanel();
  const { isOpen } = useStore(panel);
  useEffect(() => {
    if (!hasPanel) return;
    addEventListener('keydown', toggleOnShortcut);
    return () => removeEventListener('keydown', toggleOnShortcut);
  }, [hasPanel]);
  return (
    hasPanel &&
    isOpen && (
      <Suspense>
        <Panel />
      </Suspense>
    )
  );
}

export function AssistantButton(): ReactNode {
  const { isOpen } = useStore(panel);
  return (
    useHasPanel() && (
      <IconButton
        icon={Sparkles}
        label="Assistant"
        shortcut="Mod+J"
        aria-pressed={isOpen}
        onClick={togglePanel}
      />
    )
  );
}

/** Starts a chat about a cell that has failed. The server tells the model its source and its error. */
export function FixButton({ notebookId, cellId }: { notebookId: string; cellId: string }): ReactNode {
  const fix = useAction(
    async () => {
      const { id } = await api.chats.create({ notebookId });
      return api.chats.send({
        id,
        text: 'Fix the error in this cell.',
        page: { resourceId: notebookId, cellId },
      });
    },
    { onSuccess: ({ id }) => changePanel({ isOpen: true, chatId: id }) },
  );
  return (
    useAssistantsAvailable() && (
      <Button size="sm" icon={Sparkles} loading={fix.isPending} onClick={() => fix.mutate()}>
        Fix
      </Button>
    )
  );
}
