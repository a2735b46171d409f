// What the conversations with an assistant and with an agent have in common.
import { ArrowDown } from 'lucide-react';
import { type ReactElement, type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { shortened } from '../../common/words.ts';
import { Button } from './button.tsx';
import styles from './conversation.module.css';
import { useFollowing } from './use-following.ts';

const FOLDED_LENGTH = 1200;

interface ScrollerProps {
  label: string;
  /** The end stays in view as this changes, unless the reader has scrolled back. */
  content: unknown;
  /** The reader's own last message. A new one brings the end into view. */
  sent?: object;
  /** What the button that leads to the end says. */
  latest?: string;
  children: ReactNode;
}

export function ConversationScroller(props: ScrollerProps): ReactElement {
  const { label, content, sent, latest = 'Latest', children } = props;
  const { ref, isAtEnd, onScroll, toEnd } = useFollowing(content);
  const showEnd = useEffectEvent(toEnd);
  useEffect(() => sent && showEnd(), [sent]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section ref={ref} className={styles.scroller} aria-label={label} tabIndex={0} onScroll={onScroll}>
      {children}
      {!isAtEnd && (
        <div className={styles.latest}>
          <Button size="sm" icon={ArrowDown} onClick={toEnd}>
            {latest}
          </Button>
        </div>
      )}
    </section>
  );
}

/** A person's message, folded if it is long. */
export function MessageText({ text }: { text: string }): ReactElement {
  const [isWhole, setIsWhole] = useState(text.length <= FOLDED_LENGTH);
  return (
    <>
      <p className={styles.text}>{isWhole ? text : shortened(text, FOLDED_LENGTH)}</p>
      {!isWhole && (
        <Button size="sm" onClick={() => setIsWhole(true)}>
          Show all
        </Button>
      )}
    </>
  );
}
