import { Bell, X } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import { Button, IconButton, Muted, Section, Switch } from '../ui/index.ts';
import { type PushState, usePush } from './push.ts';
import styles from './push-controls.module.css';

const DECLINED_KEY = 'aether.push-offer-declined';

const OBSTACLES: Partial<Record<PushState, string>> = {
  blocked: "This browser blocks Aether's notifications. Allow them in its settings for this site.",
  insecure: 'Browsers allow notifications only over HTTPS, or on localhost.',
  unsupported:
    'This browser has no Web Push. On an iPhone or iPad, add Aether to the Home Screen and open it there.',
};

export function PushSettings(): ReactElement {
  const { state, turn } = usePush();
  const obstacle = state && OBSTACLES[state];

  function change(on: boolean): void {
    if (!on) localStorage.setItem(DECLINED_KEY, 'true');
    turn.mutate(on);
  }

  return (
    <Section
      title="On this device"
      description="When a run of yours needs you, fails or finishes, even with Aether closed. They end when you sign out."
    >
      <Switch
        label="Notify me on this device"
        checked={turn.isPending ? turn.variables : state === 'on'}
        disabled={!state || obstacle !== undefined}
        onChange={(on) => turn.isPending || change(on)}
      />
      {obstacle && <Muted>{obstacle}</Muted>}
    </Section>
  );
}

/** One line, until it is taken or declined. The browser asks for permission only after a press. */
export function PushOffer(): ReactNode {
  const { state, turn } = usePush();
  const [isDeclined, setDeclined] = useState(() => localStorage.getItem(DECLINED_KEY) !== null);
  if (state !== 'off' || isDeclined) return null;

  function decline(): void {
    localStorage.setItem(DECLINED_KEY, 'true');
    setDeclined(true);
  }

  return (
    <aside className={styles.offer} aria-label="Get notified">
      <Bell />
      <span>Get a notification when a run needs you, even with Aether closed.</span>
      <Button size="sm" loading={turn.isPending} onClick={() => turn.mutate(true)}>
        Turn on
      </Button>
      <IconButton size="sm" icon={X} label="No thanks" onClick={decline} />
    </aside>
  );
}
