import { CircleAlert, CircleCheck, Info, type LucideIcon, TriangleAlert } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { Button } from './button.tsx';
import { cx } from './class-names.ts';
import { explain, withCode } from './explaining.tsx';
import { SkeletonRows } from './loading.tsx';
import styles from './states.module.css';
import type { Tone } from './text.tsx';

interface EmptyStateProps {
  icon: LucideIcon;
  title: string;
  description?: ReactNode;
  /** What to do next: buttons, the main one first. */
  children?: ReactNode;
}

export function EmptyState({ icon: Icon, title, description, children }: EmptyStateProps): ReactElement {
  return (
    <div className={styles.state}>
      <span className={styles.emblem}>
        <Icon size={20} />
      </span>
      <h2>{title}</h2>
      {description && <p>{withCode(description)}</p>}
      {children && <div className={styles.actions}>{children}</div>}
    </div>
  );
}

export function ErrorState({ error, onRetry }: { error: unknown; onRetry?(): void }): ReactElement {
  const { message, remedy } = explain(error);
  return (
    <div role="alert">
      <EmptyState icon={CircleAlert} title={message} description={remedy}>
        {onRetry && <Button onClick={() => onRetry()}>Try again</Button>}
      </EmptyState>
    </div>
  );
}

interface LoadedProps<Data> {
  query: { data: Data | undefined; error: unknown; refetch(): unknown };
  children(data: Data): ReactNode;
}

/** A query's loading and error states, and then its data. Data stays on screen if a refetch fails. */
export function Loaded<Data>({ query, children }: LoadedProps<Data>): ReactNode {
  if (query.data !== undefined) return children(query.data);
  return query.error ? <ErrorState error={query.error} onRetry={query.refetch} /> : <SkeletonRows />;
}

const CALLOUT_ICONS = {
  neutral: Info,
  accent: Info,
  success: CircleCheck,
  warning: TriangleAlert,
  danger: CircleAlert,
};

interface CalloutProps {
  tone?: Tone;
  title?: string;
  action?: ReactNode;
  className?: string;
  children?: ReactNode;
}

export function Callout({
  tone = 'neutral',
  title,
  action,
  className,
  children,
}: CalloutProps): ReactElement {
  const Icon = CALLOUT_ICONS[tone];
  return (
    <div
      className={cx(styles.callout, className)}
      data-tone={tone}
      role={tone === 'danger' ? 'alert' : undefined}
    >
      <Icon />
      <div className={styles.calloutText}>
        {title && <strong>{title}</strong>}
        {children && <div>{withCode(children)}</div>}
      </div>
      {action}
    </div>
  );
}

/** An error's cause and remedy, in place. */
export function ErrorCallout({ error }: { error: unknown }): ReactElement {
  const { message, remedy } = explain(error);
  return (
    <Callout tone="danger" title={message}>
      {remedy}
    </Callout>
  );
}
