import { Link } from '@tanstack/react-router';
import { X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useMe } from '../../api/index.ts';
import { Button, Callout, IconButton } from '../../ui/index.ts';
import styles from './agent-setup.module.css';

/** Holds the id of a member who has begun the way to their first run. How far they are is worked out afresh. */
export const STARTING = 'aether.starting';

/** Leads back from the pages that a step goes to. */
export function StartReminder(): ReactNode {
  const [startingId, setStartingId] = useState(() => localStorage.getItem(STARTING));
  if (startingId !== useMe().id) return null;
  function dismiss(): void {
    localStorage.removeItem(STARTING);
    setStartingId(null);
  }
  const actions = (
    <span className={styles.actions}>
      <Button size="sm" asChild>
        <Link to="/start">Continue</Link>
      </Button>
      <IconButton size="sm" icon={X} label="Dismiss" onClick={dismiss} />
    </span>
  );
  return (
    <Callout
      tone="accent"
      className={styles.reminder}
      title="You are on the way to your first run."
      action={actions}
    />
  );
}
