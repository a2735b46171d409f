import { CircleAlert, CircleCheck, X } from 'lucide-react';
import type { ReactElement } from 'react';
import { useEffect, useState } from 'react';
import { Button } from './button.tsx';
import { explain, withCode } from './explaining.tsx';
import { Spinner } from './loading.tsx';
import { createStore, useStore } from './store.ts';
import styles from './toast.module.css';

interface ToastOptions {
  description?: string;
  /** `progress` stays until it is dismissed. */
  tone?: 'success' | 'danger' | 'progress';
  action?: { label: string; run(): void };
}

interface Toast extends ToastOptions {
  key: number;
  message: string;
  dismiss(): void;
}

const BRIEF_MS = 4000;
const LONG_MS = 10_000;
const toasts = createStore<Toast[]>([]);
let shown = 0;

/** Shows a passing message, and returns the function that dismisses it. */
export function toast(message: string, options: ToastOptions = {}): () => void {
  const key = ++shown;
  const dismiss = (): void => toasts.set(toasts.get().filter((other) => other.key !== key));
  const others = toasts.get().filter((other) => other.message !== message || other.action);
  toasts.set([...others, { key, message, dismiss, ...options }]);
  return dismiss;
}

export function toastError(error: unknown): void {
  const { message, remedy } = explain(error);
  toast(message, { tone: 'danger', description: remedy });
}

export function Toaster(): ReactElement {
  return (
    // A press here must not reach the document, where an open dialog would take it for a press outside.
    <section
      className={styles.toaster}
      aria-label="Notifications"
      aria-live="polite"
      onPointerDown={(event) => event.stopPropagation()}
    >
      {useStore(toasts).map(({ key, ...rest }) => (
        <ToastCard key={key} {...rest} />
      ))}
    </section>
  );
}

const ICONS = { success: <CircleCheck />, danger: <CircleAlert />, progress: <Spinner /> };

function ToastCard({
  message,
  description,
  tone = 'success',
  action,
  dismiss,
}: Omit<Toast, 'key'>): ReactElement {
  const [held, setHeld] = useState(false);
  useEffect(() => {
    if (held || tone === 'progress') return;
    const timer = setTimeout(dismiss, action || tone === 'danger' ? LONG_MS : BRIEF_MS);
    return () => clearTimeout(timer);
  }, [held, tone, action, dismiss]);

  const hold = (): void => setHeld(true);
  const release = (): void => setHeld(false);
  const act = (): void => {
    dismiss();
    action?.run();
  };
  return (
    <div
      className={styles.toast}
      role="status"
      onPointerEnter={hold}
      onPointerLeave={release}
      onFocus={hold}
      onBlur={release}
    >
      <span className={styles.icon} data-tone={tone}>
        {ICONS[tone]}
      </span>
      <div className={styles.text}>
        {message}
        {description && <p>{withCode(description)}</p>}
      </div>
      {action && (
        <Button size="sm" onClick={act}>
          {action.label}
        </Button>
      )}
      <Button
        variant="ghost"
        size="sm"
        icon={X}
        aria-label="Dismiss"
        className={styles.dismiss}
        onClick={dismiss}
      />
    </div>
  );
}
