import { Eye, Sparkles } from 'lucide-react';
import type { ReactElement } from 'react';
import { hasCode } from '../../common/errors.ts';
import type { Chat } from '../../common/operations/chats.ts';
import { api, useApi } from '../api/index.ts';
import { Button, DropZone, EmptyState } from '../ui/index.ts';
import { useAssistantsAvailable } from './available.ts';
import styles from './chat.module.css';
import { Composer, DROP_LABEL } from './composer/composer.tsx';
import { type Place, useDraft } from './composer/use-draft.ts';
import { Transcript } from './transcript/transcript.tsx';

const OPENERS: Record<string, string[]> = {
  notebook: [
    'Explain what this notebook does',
    'What stands out in this data?',
    'Check these queries for mistakes',
  ],
  document: ['Summarise this document', 'What does this document leave open?'],
  other: ['What data can I query?', 'Find the notebooks that I could start from'],
};

/** A chat with its composer, or the start of one. It fills a flex column. */
export function ChatView(place: Place): ReactElement {
  const { chatId, page } = place;
  const { data, error } = useApi(
    api.chats.get,
    { id: chatId ?? '' },
    { enabled: chatId !== undefined, watch: chatId },
  );
  const chat = hasCode(error, 'not_found') ? undefined : data;
  const draft = useDraft(place);
  const isAvailable = useAssistantsAvailable();
  const maySend =
    isAvailable && (!chatId || (chat?.actions.includes('steer') === true && chat.parentId === null));
  const sendOpener = (text: string): void => {
    draft.change({ text });
    draft.send.mutate();
  };
  const welcome = (
    <div className={styles.welcome}>
      <EmptyState
        icon={Sparkles}
        title="Ask about your data"
        description="The assistant has your access, shows every edit, and asks before it changes data."
      >
        {maySend &&
          draft.text === '' &&
          (OPENERS[page?.resource.type ?? ''] ?? OPENERS.other)?.map((text) => (
            <Button key={text} onClick={() => sendOpener(text)}>
              {text}
            </Button>
          ))}
      </EmptyState>
    </div>
  );
  return (
    <DropZone label={DROP_LABEL} disabled={!maySend} onFiles={(files) => draft.attach.mutate(files)}>
      {chatId ? <Transcript chatId={chatId} empty={welcome} /> : welcome}
      <footer className={styles.foot}>
        {maySend ? <Composer chat={chat} draft={draft} page={page} /> : chat && <ReadOnlyNote chat={chat} />}
      </footer>
    </DropZone>
  );
}

function ReadOnlyNote({ chat: { actions, owner, parentId } }: { chat: Chat }): ReactElement {
  const whyNot = parentId
    ? 'This chat is a part of another.'
    : 'No model is available, so this chat cannot go on.';
  return (
    <p className={styles.readOnly}>
      <Eye size={14} />
      {actions.includes('steer') ? whyNot : `Read-only. Only ${owner.name} can send in this chat.`}
    </p>
  );
}
