import { ScrollText } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { AuditEntry } from '../../common/operations/accounts.ts';
import { api, useApi, usePagedApi } from '../api/index.ts';
import {
  Avatar,
  Badge,
  EmptyState,
  List,
  Loaded,
  LoadMore,
  RelativeTime,
  Section,
  Select,
} from '../ui/index.ts';
import { describeDetails, describeOperation, foldRepeats } from './audit-text.ts';
import styles from './settings.module.css';

function Entry({ entry, times }: { entry: AuditEntry; times: number }): ReactElement {
  const { actor, targetName, outcome } = entry;
  const facts = [actor?.name, targetName && `“${targetName}”`, ...describeDetails(entry)];
  return (
    <li className={styles.auditEntry}>
      {actor && <Avatar person={actor} size={26} />}
      <div>
        <strong>{describeOperation(entry.operation)}</strong>
        {times > 1 && <Badge>{times} times</Badge>}
        {entry.via && <Badge tone="accent">Through {entry.via.name}</Badge>}
        {entry.adminMode && <Badge tone="warning">Admin mode</Badge>}
        {outcome !== 'done' && <Badge tone="danger">{outcome === 'refused' ? 'Refused' : 'Failed'}</Badge>}
        <p>{facts.filter(Boolean).join(' · ')}</p>
      </div>
      <RelativeTime at={entry.at} />
    </li>
  );
}

export function Audit(): ReactElement {
  const [actorId, setActorId] = useState('');
  const members = useApi(api.members.list, {}).data?.items ?? [];
  const audit = usePagedApi(api.audit.list, { actorId: actorId || undefined }, { keepPrevious: true });
  const filter = (
    <Select aria-label="Member" value={actorId} onChange={(event) => setActorId(event.target.value)}>
      <option value="">Everyone</option>
      {members.map(({ id, name }) => (
        <option key={id} value={id}>
          {name}
        </option>
      ))}
    </Select>
  );
  return (
    <Section title="Audit" description="Every change and every refusal, newest first." actions={filter}>
      <Loaded query={audit}>
        {(rows) =>
          rows.length === 0 ? (
            <EmptyState
              icon={ScrollText}
              title="Nothing recorded"
              description="This member has changed nothing yet."
            />
          ) : (
            <List label="Audit">
              {foldRepeats(rows).map((run) => (
                <Entry key={run.entry.id} {...run} />
              ))}
            </List>
          )
        }
      </Loaded>
      <LoadMore query={audit} />
    </Section>
  );
}
