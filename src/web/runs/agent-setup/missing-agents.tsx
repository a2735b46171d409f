import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import type { Agent } from '../../../common/operations/agents.ts';
import { Button, Callout, Muted } from '../../ui/index.ts';
import styles from './agent-setup.module.css';
import { setupHref } from './readiness.tsx';

interface MissingAgentsProps {
  missing: Agent[];
  lacksAgent: boolean;
  /** The agent that the dialog was opened for. */
  wantedId: string | undefined;
  onOfferAll(): void;
  onClose(): void;
}

/** Says why the launch dialog leaves agents out. A set-up script may install one, which no check can know. */
export function MissingAgents({
  missing,
  lacksAgent,
  wantedId,
  onOfferAll,
  onClose,
}: MissingAgentsProps): ReactNode {
  if (missing.length === 0) return null;
  const wanted = missing.find(({ id }) => id === wantedId);
  const setUp = (
    <Button size="sm" asChild onClick={onClose}>
      <Link to={wanted?.profile ? setupHref(wanted.profile) : '/start'}>Set up an agent</Link>
    </Button>
  );
  return (
    <>
      {(wanted || lacksAgent) && (
        <Callout
          title={wanted ? `${wanted.name} is not installed.` : 'No coding agent is installed yet.'}
          action={setUp}
        />
      )}
      <div className={styles.row}>
        <Muted>Only installed agents are offered.</Muted>
        <Button size="sm" variant="ghost" onClick={onOfferAll}>
          Offer all agents
        </Button>
      </div>
    </>
  );
}
