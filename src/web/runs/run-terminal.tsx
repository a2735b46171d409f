import { Eye, Keyboard, Lock, Power } from 'lucide-react';
import { type ReactElement, use, useEffect, useRef, useState } from 'react';
import type { Run } from '../../common/operations/runs.ts';
import { useMe } from '../api/index.ts';
import { Avatar, Button, Kbd, Spinner, useTheme } from '../ui/index.ts';
import styles from './run-terminal.module.css';
import { loadTerminalFont } from './terminal-screen.ts';
import { CONNECTING, TerminalSession, type TerminalStatus } from './terminal-session.ts';

const fontLoaded = loadTerminalFont();

export function RunTerminal({ run }: { run: Run }): ReactElement {
  use(fontLoaded);
  const me = useMe();
  const theme = useTheme();
  const host = useRef<HTMLDivElement>(null);
  const bar = useRef<HTMLDivElement>(null);
  const [session, setSession] = useState<TerminalSession>();
  const [status, setStatus] = useState(CONNECTING);
  const claimsControl = run.owner.id === me.id && run.mode === 'interactive';

  useEffect(() => {
    const opened = new TerminalSession(host.current as HTMLElement, {
      runId: run.id,
      claimsControl,
      onStatus: setStatus,
      onLeave: () => bar.current?.querySelector('button')?.focus(),
    });
    setSession(opened);
    return () => opened.dispose();
  }, [run.id, claimsControl]);

  useEffect(() => {
    if (theme) session?.screen.paint();
  }, [session, theme]);

  const people = new Map(status.viewers.map((viewer) => [viewer.memberId, viewer.name]));
  return (
    <>
      <section className={styles.screen} aria-label="Terminal">
        <div ref={host} />
      </section>
      <div ref={bar} className={styles.bar}>
        <span className={styles.status} role="status" aria-label="Terminal status">
          {iconOf(status)}
          {describe(status, me.id)}
        </span>
        {status.inControl && (
          <span className={styles.hint}>
            <Kbd keys="Shift+Esc" /> leaves the terminal
          </span>
        )}
        <span className={styles.people}>
          {[...people].map(([id, name]) => (
            <Avatar key={id} person={{ id, name }} size={20} labelled />
          ))}
        </span>
        {status.canSteer && (
          <Button
            size="sm"
            onClick={() => (status.inControl ? session?.releaseControl() : session?.takeControl())}
          >
            {status.inControl ? 'Release control' : 'Take control'}
          </Button>
        )}
      </div>
    </>
  );
}

function iconOf({ phase, inControl }: TerminalStatus): ReactElement {
  if (phase === 'live') return inControl ? <Keyboard className={styles.active} /> : <Eye />;
  if (phase === 'ended') return <Power size={14} />;
  return phase === 'refused' ? <Lock size={14} /> : <Spinner />;
}

const PHASES = {
  connecting: 'Connecting…',
  waiting: 'Waiting for the sandbox…',
  reconnecting: 'Reconnecting. The agent keeps working.',
  ended: 'The agent has stopped',
};

function describe(
  { phase, refusal, inControl, controller }: TerminalStatus,
  myId: string,
): string | undefined {
  if (phase === 'refused') return refusal;
  if (phase !== 'live') return PHASES[phase];
  if (inControl) return 'You have control';
  if (!controller) return 'Watching';
  return `Watching · ${controller.memberId === myId ? 'You have control elsewhere' : `${controller.name} has control`}`;
}
