import { createContext, type ReactElement, type ReactNode, use, useEffect } from 'react';
import { cx } from './class-names.ts';
import styles from './page.module.css';

/** What the shell puts at the start of every header: the button that opens the sidebar on a phone. */
export const HeaderStart = createContext<ReactNode>(null);

/** And at its end: the button that opens the assistant. */
export const HeaderEnd = createContext<ReactNode>(null);

export function useDocumentTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Aether`;
  }, [title]);
}

export interface PageProps {
  /** The heading, and the title of the browser's tab. */
  title: string;
  /** Replaces the plain heading, and so must hold an `h1`. */
  heading?: ReactNode;
  /** The controls at the end of the header. */
  actions?: ReactNode;
  /** Goes between the header and the body, and does not scroll. */
  banner?: ReactNode;
  /** `wide` and `narrow` are centred, scrolling columns. `fill` is a bare flex column of the height left. */
  layout?: 'wide' | 'narrow' | 'fill';
  children: ReactNode;
}

/** The header bar and body that every page inside the shell has. */
export function Page({
  title,
  heading,
  actions,
  banner,
  layout = 'wide',
  children,
}: PageProps): ReactElement {
  useDocumentTitle(title);
  return (
    <div className={styles.page}>
      <header className={styles.header}>
        {use(HeaderStart)}
        <div className={styles.heading}>{heading ?? <h1>{title}</h1>}</div>
        <div className={styles.actions}>
          {actions}
          {use(HeaderEnd)}
        </div>
      </header>
      {banner}
      <div className={styles.body}>
        {layout === 'fill' ? children : <div className={cx(styles.column, styles[layout])}>{children}</div>}
      </div>
    </div>
  );
}

interface SectionProps {
  title: string;
  description?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

export function Section({ title, description, actions, children }: SectionProps): ReactElement {
  return (
    <section className={styles.section}>
      <div className={styles.sectionHeader}>
        <div>
          <h2>{title}</h2>
          {description && <p>{description}</p>}
        </div>
        {actions}
      </div>
      {children}
    </section>
  );
}
