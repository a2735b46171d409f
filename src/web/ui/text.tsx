import type { LucideIcon } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { cx } from './class-names.ts';
import styles from './text.module.css';
import { presenceToken } from './theme.ts';

export type Tone = 'neutral' | 'accent' | 'success' | 'warning' | 'danger';

interface BadgeProps {
  tone?: Tone;
  icon?: LucideIcon;
  children: ReactNode;
}

export function Badge({ tone = 'neutral', icon: Icon, children }: BadgeProps): ReactElement {
  return (
    <span className={cx(styles.badge, styles[tone])}>
      {Icon && <Icon size={12} />}
      {children}
    </span>
  );
}

interface AvatarProps {
  person: { id: string; name: string };
  size?: number;
  /** Gives it the person's name; leave off when the name is written beside it. */
  labelled?: boolean;
}

export function Avatar({ person, size = 22, labelled }: AvatarProps): ReactElement {
  const initials = person.name.split(/\s+/, size < 22 ? 1 : 2).map((word) => [...word][0]);
  const background = `var(${presenceToken(person.id)})`;
  return (
    <span
      className={styles.avatar}
      style={{ width: size, height: size, fontSize: Math.max(10, size * 0.4), background }}
      data-initials={initials.join('')}
      {...(labelled ? { role: 'img', 'aria-label': person.name } : { 'aria-hidden': true })}
    />
  );
}

const APPLE_KEYS = { Mod: '⌘', Alt: '⌥', Shift: '⇧', Enter: '↵' };
const KEY_NAMES: Record<string, string> = /Mac|iP/.test(navigator.platform) ? APPLE_KEYS : { Mod: 'Ctrl' };

/** A shortcut such as `Mod+K`, where `Mod` is Ctrl or ⌘. */
export function Kbd({ keys }: { keys: string }): ReactElement {
  const names = keys.split('+').map((key) => KEY_NAMES[key] ?? key);
  return <kbd className={styles.kbd}>{names.join(' ')}</kbd>;
}

/** Secondary text. */
export function Muted({ children }: { children: ReactNode }): ReactElement {
  return <span className={styles.muted}>{children}</span>;
}

export function VisuallyHidden({ children }: { children: ReactNode }): ReactElement {
  return <span className={styles.hidden}>{children}</span>;
}
