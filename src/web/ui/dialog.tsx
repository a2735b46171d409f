import { X } from 'lucide-react';
import { Dialog as Primitive } from 'radix-ui';
import { type ReactElement, type ReactNode, useState } from 'react';
import { Button } from './button.tsx';
import { cx } from './class-names.ts';
import styles from './dialog.module.css';
import { reveal } from './reveal.ts';
import { ErrorCallout } from './states.tsx';

interface ModalProps {
  onClose(): void;
  className?: string;
  /** Must hold a `ModalTitle`. */
  children: ReactNode;
}

/** What had the focus. A menu item is about to vanish, so its menu's button stands for it. */
function opener(): HTMLElement | null {
  const focused = document.activeElement as HTMLElement | null;
  const menuButtonId = focused?.closest('[role=menu]')?.getAttribute('aria-labelledby');
  return menuButtonId ? document.getElementById(menuButtonId) : focused;
}

/** `data-autofocus` picks the first focus. With `autoFocus`, a dialog underneath would take it back. */
function focusMarked(event: Event): void {
  const marked = (event.target as HTMLElement).querySelector<HTMLElement>('[data-autofocus]');
  if (!marked) return;
  event.preventDefault();
  marked.focus();
}

function leaveEscapeToPicker(event: KeyboardEvent): void {
  if (document.activeElement?.matches('[data-picker][aria-expanded=true]')) event.preventDefault();
}

/** A bare modal surface, open while it is rendered. It gives the focus back when it closes. */
export function Modal({ onClose, className, children }: ModalProps): ReactElement {
  const [returnTo] = useState(opener);
  return (
    <Primitive.Root open onOpenChange={onClose}>
      <Primitive.Portal>
        <Primitive.Overlay className={styles.backdrop}>
          <Primitive.Content
            className={cx(styles.modal, className)}
            aria-describedby={undefined}
            onOpenAutoFocus={focusMarked}
            onEscapeKeyDown={leaveEscapeToPicker}
            onCloseAutoFocus={() => document.activeElement === document.body && returnTo?.focus()}
          >
            {children}
          </Primitive.Content>
        </Primitive.Overlay>
      </Primitive.Portal>
    </Primitive.Root>
  );
}

export const ModalTitle = Primitive.Title;

/** Says at which edges a body that scrolls has more to show. */
function markEdges(body: HTMLDivElement): () => void {
  function mark(): void {
    const { scrollTop, scrollHeight, clientHeight } = body;
    body.toggleAttribute('data-more-above', scrollTop > 0);
    body.toggleAttribute('data-more-below', scrollHeight - scrollTop - clientHeight > 1);
  }
  const observer = new ResizeObserver(mark);
  observer.observe(body);
  body.onscroll = mark;
  return () => observer.disconnect();
}

export interface DialogProps {
  title: string;
  description?: ReactNode;
  size?: 'sm' | 'md' | 'lg' | 'xl';
  onClose(): void;
  /** Buttons, the main one last. */
  footer?: ReactNode;
  children?: ReactNode;
}

/** Open while it is rendered: `{open && <Dialog onClose={...} />}`. */
export function Dialog(props: DialogProps & { onSubmit?(): void }): ReactElement {
  const { title, description, size = 'md', onClose, onSubmit, footer, children } = props;
  const Frame = onSubmit ? 'form' : 'div';
  return (
    <Modal onClose={onClose} className={styles[size]}>
      <Frame
        className={styles.frame}
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation();
          onSubmit?.();
        }}
      >
        <div className={styles.header}>
          <ModalTitle>{title}</ModalTitle>
          {description && <p>{description}</p>}
        </div>
        {children && (
          <div ref={markEdges} className={styles.body}>
            {children}
          </div>
        )}
        {footer && <div className={styles.footer}>{footer}</div>}
      </Frame>
      <Button
        variant="ghost"
        size="sm"
        icon={X}
        aria-label="Close"
        className={styles.close}
        onClick={onClose}
      />
    </Modal>
  );
}

interface FormDialogProps extends DialogProps {
  submitLabel: string;
  onSubmit(): void;
  pending?: boolean;
  disabled?: boolean;
  danger?: boolean;
  /** Why the last submission failed. */
  error?: unknown;
}

/** A dialog whose fields Enter submits. Its `footer` goes before Cancel and the submit button. */
export function FormDialog(props: FormDialogProps): ReactElement {
  const { submitLabel, pending, disabled, danger, error, footer, children, ...rest } = props;
  const buttons = (
    <>
      {footer}
      <Button onClick={rest.onClose}>Cancel</Button>
      <Button type="submit" variant={danger ? 'danger' : 'primary'} loading={pending} disabled={disabled}>
        {submitLabel}
      </Button>
    </>
  );
  return (
    <Dialog {...rest} footer={buttons}>
      {children}
      {Boolean(error) && (
        <div ref={reveal}>
          <ErrorCallout error={error} />
        </div>
      )}
    </Dialog>
  );
}
