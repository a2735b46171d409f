import { Megaphone, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { cx, IconButton } from '../ui/index.ts';
import styles from './layout.module.css';

const KEY = 'aether.dismissed-motd';

/** Once dismissed, it stays away from this browser until its text changes. */
export default function Motd({ text }: { text: string }): ReactNode {
  const [dismissed, setDismissed] = useState(() => localStorage.getItem(KEY));
  if (dismissed === text) return null;
  const dismiss = (): void => {
    localStorage.setItem(KEY, text);
    setDismissed(text);
  };
  return (
    <div className={cx(styles.banner, styles.motd)} role="status">
      <Megaphone />
      <span>{text}</span>
      <IconButton icon={X} label="Dismiss message" onClick={dismiss} />
    </div>
  );
}
