import { ScrollText } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { AuditEntry } from '../../common/operations/accounts.ts';
import { api, useApi, usePagedApi } from '../api/index.ts';
import {
  Badge,
  type Column,
  EmptyState,
  Item,
  Loaded,
  LoadMore,
  RelativeTime,
  Section,
  Select,
  Table,
} from '../ui/index.ts';

/** `groups.addMember` reads "Groups: add member". */
function describe(operation: string): string {
  const words = operation.replace('.', ': ').replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  return words.charAt(0).toUpperCase() + words.slice(1);
}

function What({ entry }: { entry: AuditEntry }): ReactElement {
  const marks = (
    <>
      {entry.adminMode && <Badge tone="warning">Admin mode</Badge>}
      {entry.outcome !== 'done' && (
        <Badge tone="danger">{entry.outcome === 'refused' ? 'Refused' : 'Failed'}</Badge>
      )}
    </>
  );
  return <Item title={describe(entry.operation)} description={entry.targetName} trailing={marks} />;
}

const COLUMNS: Column<AuditEntry>[] = [
  { header: 'What', cell: (entry) => <What entry={entry} /> },
  { header: 'Who', width: 120, cell: ({ actor }) => actor?.name ?? 'Not signed in' },
  { header: 'When', width: 100, cell: ({ at }) => <RelativeTime at={at} /> },
];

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
            <Table label="Audit" rows={rows} columns={COLUMNS} />
          )
        }
      </Loaded>
      <LoadMore query={audit} />
    </Section>
  );
}
