import { Tooltip as Primitive } from 'radix-ui';
import type { FocusEvent, ReactElement, ReactNode } from 'react';
import styles from './floating.module.css';
import { Kbd } from './text.tsx';

interface TooltipProps {
  label: ReactNode;
  shortcut?: string;
  children: ReactElement;
}

/** Focus that comes back from a menu or dialog closed by the mouse should not raise a tooltip. */
function skipUnlessByKeyboard(event: FocusEvent): void {
  if (!event.target.matches(':focus-visible')) event.preventDefault();
}

export function Tooltip({ label, shortcut, children }: TooltipProps): ReactElement {
  return (
    <Primitive.Root>
      <Primitive.Trigger asChild onFocus={skipUnlessByKeyboard}>
        {children}
      </Primitive.Trigger>
      <Primitive.Portal>
        <Primitive.Content className={styles.tooltip} sideOffset={6} collisionPadding={8}>
          {label}
          {shortcut && <Kbd keys={shortcut} />}
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}
