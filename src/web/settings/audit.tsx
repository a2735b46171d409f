import { Download, ScrollText } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import type { AuditEntry } from '../../common/operations/audit.ts';
import { api, useAction, useApi, usePagedApi } from '../api/index.ts';
import {
  Avatar,
  askToConfirm,
  Badge,
  Button,
  download,
  EmptyState,
  List,
  Loaded,
  LoadMore,
  Menu,
  MenuItem,
  RelativeTime,
  Section,
  Select,
  useDebounced,
} from '../ui/index.ts';
import { AuditFilters, useAuditFilter } from './audit-filters.tsx';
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
  const { filter, ...filtering } = useAuditFilter();
  const search = useDebounced(filter.search, 250);
  const audit = usePagedApi(api.audit.list, { ...filter, search }, { keepPrevious: true });
  const exporting = (
    <Menu trigger={<Button icon={Download}>Export</Button>}>
      <MenuItem onSelect={() => download(api.audit.export.url({ ...filter, format: 'csv' }))}>CSV</MenuItem>
      <MenuItem onSelect={() => download(api.audit.export.url({ ...filter, format: 'jsonl' }))}>
        JSON lines
      </MenuItem>
    </Menu>
  );
  return (
    <Section
      title="Audit"
      description="Every change, query and refusal, newest first."
      actions={
        <>
          <Retention />
          {exporting}
        </>
      }
    >
      <AuditFilters {...filtering} actors={audit.data?.flatMap(({ actor }) => actor ?? []) ?? []} />
      <Loaded query={audit}>
        {(rows) =>
          rows.length === 0 ? (
            <EmptyState icon={ScrollText} title="No entry fits" description="Try wider filters." />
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

function Retention(): ReactNode {
  const days = useApi(api.audit.retention, {}).data?.days;
  const set = useAction(api.audit.setRetention);
  if (days === undefined) return null;

  async function choose(chosen: number | null): Promise<void> {
    const title = `Delete entries older than ${chosen} days?`;
    const description =
      'They go within a day, and cannot be brought back. Export them first if you need them.';
    const isShorter = chosen !== null && (typeof days !== 'number' || chosen < days);
    if (!isShorter || (await askToConfirm({ title, description, confirmLabel: 'Delete' })))
      set.mutate({ days: chosen });
  }

  const choices = [...new Set([30, 90, 365, 2555, days ?? 30])].sort((a, b) => a - b);
  return (
    <Select
      aria-label="Retention"
      value={days ?? ''}
      onChange={(event) => choose(Number(event.target.value) || null)}
    >
      <option value="">Keep for ever</option>
      {choices.map((choice) => (
        <option key={choice} value={choice}>
          Keep for {choice.toLocaleString('en')} days
        </option>
      ))}
    </Select>
  );
}
