import type { ReactElement } from 'react';
import { formatBytes } from '../../common/bytes.ts';
import type { DiskUsage } from '../../common/operations/environments.ts';
import { countOf } from '../../common/words.ts';
import { api, useAction, useApi } from '../api/index.ts';
import { Badge, Button, Callout, type Column, Loaded, Muted, Section, Table, toast } from '../ui/index.ts';
import styles from './disk.module.css';

type Member = DiskUsage['members'][number];

const MEMBER_COLUMNS: Column<Member>[] = [
  { header: 'Member', cell: ({ name }) => name },
  { header: 'Home', width: 100, cell: ({ homeBytes }) => <Size bytes={homeBytes} /> },
  { header: 'Environment', width: 110, cell: ({ environmentBytes }) => <Size bytes={environmentBytes} /> },
  { header: 'Run cache', width: 150, secondary: true, cell: ({ runCache }) => <Pool pool={runCache} /> },
  {
    header: 'Terminal cache',
    width: 150,
    secondary: true,
    cell: ({ terminalCache }) => <Pool pool={terminalCache} />,
  },
];

export function Disk(): ReactElement {
  return (
    <Loaded query={useApi(api.disk.get, {})}>
      {(usage) => (
        <>
          <Overview usage={usage} />
          {usage.parts.length > 0 && <Parts parts={usage.parts} />}
          <Members members={usage.members} />
        </>
      )}
    </Loaded>
  );
}

function Overview({ usage }: { usage: DiskUsage }): ReactElement {
  const { totalBytes, freeBytes, leastFreeBytes, undeletedBytes } = usage;
  return (
    <Section title="Disk" description={`${formatBytes(freeBytes)} free of ${formatBytes(totalBytes)}`}>
      <Bar share={1 - freeBytes / totalBytes} />
      {freeBytes < leastFreeBytes && (
        <Callout tone="warning" title="No run can start">
          A run needs {formatBytes(leastFreeBytes)} free. Idle caches and old checkouts are deleted by
          themselves.
        </Callout>
      )}
      {undeletedBytes > 0 && (
        <Callout tone="warning" title={`${formatBytes(undeletedBytes)} of caches could not be deleted yet`}>
          That is tried again every hour. The server's log has the cause.
        </Callout>
      )}
    </Section>
  );
}

function Parts({ parts }: Pick<DiskUsage, 'parts'>): ReactElement {
  const total = parts.reduce((sum, { bytes }) => sum + bytes, 0);
  return (
    <Section title="Data directory" description={`${formatBytes(total)} in all, without any Docker images.`}>
      <Table
        label="Data directory"
        rows={parts.map((part) => ({ id: part.name, ...part }))}
        columns={[
          { header: 'Part', cell: ({ name }) => name },
          { header: 'Size', width: 110, cell: ({ bytes }) => <Size bytes={bytes} /> },
          {
            header: 'Share',
            width: 300,
            secondary: true,
            cell: ({ bytes }) => <Bar share={bytes / total} />,
          },
        ]}
      />
    </Section>
  );
}

function Members({ members }: Pick<DiskUsage, 'members'>): ReactElement {
  const reclaiming = useAction(api.disk.reclaim, {
    onSuccess: ({ pools }) => toast(`Deleted ${countOf(pools, 'cache')}`),
  });
  const spansOrgs = new Set(members.map(({ orgId }) => orgId)).size > 1;
  const rows = members.map((member) => ({
    ...member,
    id: `${member.orgId}/${member.id}`,
    name: spansOrgs ? `${member.name}, in ${member.orgName}` : member.name,
  }));
  const hasIdle = members.some(
    (member) => member.runCache?.inUse === false || member.terminalCache?.inUse === false,
  );
  return (
    <Section
      title="By member"
      description="Idle caches go after 7 days, or past 4 GiB each or 16 GiB in all."
      actions={
        hasIdle && (
          <Button loading={reclaiming.isPending} onClick={() => reclaiming.mutate({})}>
            Delete idle caches
          </Button>
        )
      }
    >
      {members.length > 0 ? (
        <Table label="By member" rows={rows} columns={MEMBER_COLUMNS} />
      ) : (
        <Muted>Nobody has launched a run or opened their environment yet.</Muted>
      )}
    </Section>
  );
}

function Pool({ pool }: { pool: Member['runCache'] }): ReactElement {
  if (!pool) return <Muted>None</Muted>;
  return (
    <>
      <Size bytes={pool.bytes} /> {pool.inUse && <Badge>In use</Badge>}
    </>
  );
}

function Size({ bytes }: { bytes: number }): ReactElement {
  return <span className={styles.size}>{formatBytes(bytes)}</span>;
}

/** The figure beside it says the same. */
function Bar({ share }: { share: number }): ReactElement {
  return (
    <div className={styles.bar} aria-hidden>
      <div style={{ width: `${100 * share}%` }} />
    </div>
  );
}
