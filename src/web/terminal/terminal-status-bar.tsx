import { Eye, Keyboard, Lock, Pause, Power } from 'lucide-react';
import type { ReactElement, Ref } from 'react';
import { useMe } from '../api/index.ts';
import { Avatar, Button, Kbd, Spinner } from '../ui/index.ts';
import styles from './terminal.module.css';
import type { TerminalSession, TerminalStatus } from './terminal-session.ts';

export type TerminalProgram = 'agent' | 'shell';

interface StatusBarProps {
  program: TerminalProgram;
  ref: Ref<HTMLDivElement>;
  session: TerminalSession | undefined;
  status: TerminalStatus;
}

/** Who watches and who types, and the way to take over. */
export function StatusBar({ ref, session, status, program }: StatusBarProps): ReactElement {
  const me = useMe();
  const people = new Map(status.viewers.map((viewer) => [viewer.memberId, viewer.name]));
  return (
    <div ref={ref} className={styles.bar}>
      <span className={styles.status} role="status" aria-label="Terminal status">
        {iconOf(status)}
        {describe(status, me.id, program)}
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
      {status.canSteer && !status.isPaused && (
        <Button
          size="sm"
          onClick={() => (status.inControl ? session?.releaseControl() : session?.takeControl())}
        >
          {status.inControl ? 'Release control' : 'Take control'}
        </Button>
      )}
    </div>
  );
}

function iconOf({ phase, inControl, isPaused }: TerminalStatus): ReactElement {
  if (isPaused) return <Pause size={14} />;
  if (phase === 'live') return inControl ? <Keyboard className={styles.active} /> : <Eye />;
  if (phase === 'ended') return <Power size={14} />;
  return phase === 'refused' ? <Lock size={14} /> : <Spinner />;
}

function describePhase(
  phase: 'connecting' | 'waiting' | 'reconnecting' | 'ended',
  program: TerminalProgram,
): string {
  return {
    connecting: 'Connecting…',
    waiting: 'Waiting for the sandbox…',
    reconnecting: `Reconnecting. The ${program} keeps working.`,
    ended: `The ${program} has stopped`,
  }[phase];
}

function describe(
  { phase, refusal, inControl, controller, isPaused }: TerminalStatus,
  myId: string,
  program: TerminalProgram,
): string | undefined {
  if (phase === 'refused') return refusal;
  if (isPaused) return 'The run is paused';
  if (phase !== 'live') return describePhase(phase, program);
  if (inControl) return 'You have control';
  if (!controller) return 'Watching';
  return `Watching · ${controller.memberId === myId ? 'You have control elsewhere' : `${controller.name} has control`}`;
}
