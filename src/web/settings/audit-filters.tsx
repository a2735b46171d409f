import { type ReactElement, useState } from 'react';
import type { AuditFilter } from '../../common/operations/audit.ts';
import { api, useApi } from '../api/index.ts';
import { Field, Input, SearchInput, Select } from '../ui/index.ts';
import styles from './settings.module.css';

const KINDS: Record<string, AuditFilter> = {
  Everything: {},
  Refusals: { outcome: 'refused' },
  Failures: { outcome: 'failed' },
  Queries: { operation: 'queries' },
  'Sign-ins': { operation: 'auth' },
  Sharing: { operation: 'sharing' },
  Runs: { operation: 'runs' },
  'In admin mode': { adminMode: true },
  'Through assistants and the like': { indirect: true },
};

const ANY_KIND = { outcome: undefined, operation: undefined, adminMode: undefined, indirect: undefined };

/** Midnight here, at the start of a day or so many days later. */
function midnight(day: string, daysLater = 0): string | undefined {
  const moment = new Date(`${day}T00:00`);
  moment.setDate(moment.getDate() + daysLater);
  return moment.toJSON()?.match(/^\d.*/)?.[0];
}

export function AuditFilters({
  filter,
  onChange,
}: {
  filter: AuditFilter;
  onChange(filter: AuditFilter): void;
}): ReactElement {
  const members = useApi(api.members.list, {}).data?.items ?? [];
  const [kind, setKind] = useState('Everything');
  const change = (changed: AuditFilter): void => onChange({ ...filter, ...changed });

  function chooseKind(chosen: string): void {
    setKind(chosen);
    change({ ...ANY_KIND, ...KINDS[chosen] });
  }

  return (
    <div className={styles.auditFilters}>
      <SearchInput
        label="Search names, SQL and details"
        value={filter.search ?? ''}
        maxLength={200}
        onChange={(event) => change({ search: event.target.value || undefined })}
      />
      <Field label="Member">
        <Select
          value={filter.actorId ?? ''}
          onChange={(event) => change({ actorId: event.target.value || undefined })}
        >
          <option value="">Everyone</option>
          {members.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </Select>
      </Field>
      <Field label="Show">
        <Select value={kind} onChange={(event) => chooseKind(event.target.value)}>
          {Object.keys(KINDS).map((label) => (
            <option key={label}>{label}</option>
          ))}
        </Select>
      </Field>
      <Field label="From">
        <Input type="date" onChange={(event) => change({ since: midnight(event.target.value) })} />
      </Field>
      <Field label="To">
        <Input type="date" onChange={(event) => change({ before: midnight(event.target.value, 1) })} />
      </Field>
    </div>
  );
}
