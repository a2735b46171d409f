import { useNavigate, useSearch } from '@tanstack/react-router';
import { X } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { cx, IconButton } from '../ui/index.ts';
import styles from './side-panel.module.css';

/** The name of the open panel, which is `?panel=` in the address, and what opens another or none. */
export function useOpenPanel(): [string | undefined, (panel: string | undefined) => void] {
  const navigate = useNavigate();
  const { panel }: { panel?: string } = useSearch({ strict: false });
  return [panel, (name) => void navigate({ to: '.', search: { panel: name } })];
}

interface SidePanelProps {
  title: string;
  /** Makes the body a bare flex column, for content that scrolls a part of itself. */
  fill?: boolean;
  /** For a panel that is not the one named by `?panel=`. */
  onClose?(): void;
  children: ReactNode;
}

/** The right-hand panel of a page. It goes last in a flex row. */
export function SidePanel({ title, fill, onClose, children }: SidePanelProps): ReactElement {
  const [, open] = useOpenPanel();
  return (
    <aside className={styles.panel} aria-label={title}>
      <header>
        <h2>{title}</h2>
        <IconButton icon={X} label="Close" onClick={onClose ?? (() => open(undefined))} />
      </header>
      <div className={cx(styles.body, fill && styles.fill)}>{children}</div>
    </aside>
  );
}
