import type { ReactElement, ReactNode } from 'react';
import { Button, ErrorCallout, Logo, useDocumentTitle } from '../ui/index.ts';
import styles from './entry-card.module.css';

interface EntryCardProps {
  title: string;
  description?: ReactNode;
  footer?: ReactNode;
  children?: ReactNode;
}

/** The page that someone sees before they are signed in. */
export function EntryCard({ title, description, footer, children }: EntryCardProps): ReactElement {
  useDocumentTitle(title);
  return (
    <main className={styles.page}>
      <div className={styles.heading}>
        <Logo size={40} />
        <h1>{title}</h1>
        {description && <p>{description}</p>}
      </div>
      {children && <div className={styles.card}>{children}</div>}
      {footer && <p className={styles.footer}>{footer}</p>}
    </main>
  );
}

interface EntryFormProps {
  submitLabel: string;
  action: { isPending: boolean; error: Error | null };
  /** `field` gives the value of the input with that name. */
  onSubmit(field: (name: string) => string): void;
  children: ReactNode;
}

export function EntryForm({ submitLabel, action, onSubmit, children }: EntryFormProps): ReactElement {
  return (
    <form
      className={styles.form}
      onSubmit={(event) => {
        event.preventDefault();
        const data = new FormData(event.currentTarget);
        onSubmit((name) => String(data.get(name)));
      }}
    >
      {children}
      {action.error && <ErrorCallout error={action.error} />}
      <Button type="submit" variant="primary" size="lg" loading={action.isPending}>
        {submitLabel}
      </Button>
    </form>
  );
}
