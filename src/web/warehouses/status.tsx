import type { ReactElement, ReactNode } from 'react';
import type { Warehouse } from '../../common/operations/warehouses.ts';
import { api, useAction } from '../api/index.ts';
import { askToConfirm, Badge, Button, Callout, RelativeTime, type Tone } from '../ui/index.ts';
import { useSubjects } from './subjects.ts';
import styles from './warehouses.module.css';

const STATES: Record<Warehouse['state'], [label: string, tone: Tone]> = {
  ready: ['Ready', 'success'],
  pending: ['Applying grants', 'warning'],
  failed: ['Failed', 'danger'],
  drift: ['Drift', 'danger'],
  off: ['Turned off', 'neutral'],
};

export function Status({ warehouse: { state, checkedAt } }: { warehouse: Warehouse }): ReactElement {
  const [label, tone] = STATES[state];
  return (
    <span className={styles.row}>
      <Badge tone={tone}>{label}</Badge>
      {checkedAt && (
        <span>
          Checked <RelativeTime at={checkedAt} />
        </span>
      )}
    </span>
  );
}

/** Why no queries run, if none do. */
export function Hindrance({ warehouse }: { warehouse: Warehouse }): ReactNode {
  const { state, problem, drift } = warehouse;
  if (state === 'ready' || state === 'pending') return null;
  if (state === 'drift' && drift.length > 0) return <DriftList warehouse={warehouse} />;
  const cause = state === 'off' ? 'Start the server with `AETHER_CH_TABLE_PERMISSIONS=true`.' : problem;
  return (
    <Callout tone="danger" title="No queries run on this warehouse">
      {cause ?? 'An admin can see why here.'}
    </Callout>
  );
}

function DriftList({ warehouse: { id, drift } }: { warehouse: Warehouse }): ReactElement {
  const { groups, members } = useSubjects();
  const reconcile = useAction(api.warehouses.reconcile);

  async function askAndRemove(): Promise<void> {
    const description =
      'These ClickHouse users and roles are dropped, and made anew with only the grants given here.';
    if (await askToConfirm({ title: 'Remove these grants?', description, confirmLabel: 'Remove' }))
      reconcile.mutate({ id, repair: true });
  }

  const remove = (
    <Button size="sm" loading={reconcile.isPending} onClick={askAndRemove}>
      Remove them
    </Button>
  );
  return (
    <Callout
      tone="danger"
      title="No queries run while ClickHouse has grants that were not made here"
      action={remove}
    >
      <ul className={styles.drift} aria-label="Drift">
        {drift.map(({ grantee, subjectId, grant }) => (
          <li key={grantee + grant}>
            {[...groups, ...members].find((subject) => subject.id === subjectId)?.name} (
            <code>{grantee}</code>) has <code>{grant}</code>
          </li>
        ))}
      </ul>
    </Callout>
  );
}
