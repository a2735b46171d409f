import { CircleStop, Clock, X } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import type { PlannerTurn } from '../../common/operations/planner.ts';
import type { Resource } from '../../common/operations/resources.ts';
import { addressesPlanner, PLANNER, whyUnanswered } from '../../common/planner/address.ts';
import { api, useAction } from '../api/index.ts';
import { useAssistantsAvailable } from '../assistant/index.ts';
import { Avatar, Button, IconButton, Muted } from '../ui/index.ts';
import { Work } from './answer.tsx';
import styles from './planner.module.css';
import { usePlannerTurns } from './use-planner.ts';

/** At the end of a document's chat: the turn under way as it happens, and the queue. */
export function PlannerTurns({ resource }: { resource: Resource }): ReactElement {
  const turns = usePlannerTurns(resource.id);
  return (
    <>
      {turns.map((turn) => (
        <Turn key={turn.id} resource={resource} turn={turn} />
      ))}
    </>
  );
}

function Turn({ resource, turn }: { resource: Resource; turn: PlannerTurn }): ReactElement {
  const stopping = useAction(api.planner.stop, { invalidates: [api.planner.turns] });
  const stop = {
    loading: stopping.isPending,
    onClick: () => stopping.mutate({ id: resource.id, turnId: turn.id }),
  };
  const mayStop = resource.actions.includes('edit');
  if (turn.state === 'queued')
    return (
      <div className={styles.queued}>
        <Clock size={14} />
        <span title={turn.request}>
          Queued for {turn.askedBy.name}: {turn.request}
        </span>
        {mayStop && <IconButton size="sm" icon={X} label="Take off the queue" {...stop} />}
      </div>
    );
  return (
    <section className={styles.running} aria-label="The Planner at work">
      <header>
        <Avatar person={PLANNER} size={20} />
        <strong>{PLANNER.name}</strong>
        <small>for {turn.askedBy.name}</small>
        {mayStop && (
          <Button size="sm" icon={CircleStop} {...stop}>
            Stop
          </Button>
        )}
      </header>
      <div className={styles.work}>
        {turn.cause !== 'message' && <Muted>{turn.request}</Muted>}
        <Work chatId={turn.id} />
      </div>
    </section>
  );
}

/** Tells someone who writes to the Planner if it will not answer. */
export function PlannerHint({ resource, text }: { resource: Resource; text: string }): ReactNode {
  const hasModel = useAssistantsAvailable();
  const why = whyUnanswered({ hasModel, mayEdit: resource.actions.includes('edit') });
  return why && addressesPlanner(text) ? <p className={styles.hint}>{why}</p> : null;
}
