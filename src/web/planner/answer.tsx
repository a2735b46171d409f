import { ChevronRight } from 'lucide-react';
import { type ReactElement, Suspense, useState } from 'react';
import type { ChatMessage } from '../../common/operations/comments.ts';
import { Transcript } from '../assistant/index.ts';
import { Markdown } from '../markdown/index.ts';
import { Spinner } from '../ui/index.ts';
import styles from './planner.module.css';

/** What the Planner said at the end of a turn. Opened, it shows the whole turn, which ends in the same words. */
export function PlannerAnswer({ message: { body, assistant } }: { message: ChatMessage }): ReactElement {
  const [isOpen, setOpen] = useState(false);
  const chatId = assistant?.chatId;
  return (
    <div className={styles.work}>
      {chatId && (
        <button
          type="button"
          className={styles.steps}
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        >
          <ChevronRight size={14} />
          Steps
        </button>
      )}
      {chatId && isOpen ? <Work chatId={chatId} /> : <Markdown source={body} />}
    </div>
  );
}

export function Work({ chatId }: { chatId: string }): ReactElement {
  return (
    <Suspense fallback={<Spinner label="Loading" />}>
      <Transcript chatId={chatId} inline />
    </Suspense>
  );
}
