import { useNavigate, useSearch } from '@tanstack/react-router';
import { X } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { IconButton } from '../ui/index.ts';
import styles from './side-panel.module.css';

/** What a notebook's address says beyond which notebook it is. */
export interface Place {
  panel?: 'history' | 'queries' | undefined;
  /** The slide on show, from 1. */
  present?: number | undefined;
}

export function usePlace(): [Place, (place: Place, replace?: boolean) => void] {
  const navigate = useNavigate();
  const place: Place = useSearch({ strict: false });
  return [place, (search, replace) => void navigate({ to: '.', search, replace })];
}

export function SidePanel({ title, children }: { title: string; children: ReactNode }): ReactElement {
  const [, go] = usePlace();
  return (
    <aside className={styles.panel} aria-label={title}>
      <header>
        <h2>{title}</h2>
        <IconButton icon={X} label="Close" onClick={() => go({})} />
      </header>
      <div className={styles.body}>{children}</div>
    </aside>
  );
}
