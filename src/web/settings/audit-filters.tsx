import { useNavigate, useSearch } from '@tanstack/react-router';
import { type ReactElement, useState } from 'react';
import type { AuditFilter } from '../../common/operations/audit.ts';
import type { Person } from '../../common/operations/fields.ts';
import { api, useApi } from '../api/index.ts';
import { Field, Input, SearchInput, Select } from '../ui/index.ts';
import styles from './settings.module.css';

const KINDS: Record<string, { label: string; filter: AuditFilter }> = {
  '': { label: 'Everything', filter: {} },
  refusals: { label: 'Refusals', filter: { outcome: 'refused' } },
  failures: { label: 'Failures', filter: { outcome: 'failed' } },
  queries: { label: 'Queries', filter: { operation: 'queries' } },
  'sign-ins': { label: 'Sign-ins', filter: { operation: 'auth' } },
  sharing: { label: 'Sharing', filter: { operation: 'sharing' } },
  runs: { label: 'Runs', filter: { operation: 'runs' } },
  'admin-mode': { label: 'In admin mode', filter: { adminMode: true } },
  indirect: { label: 'Through assistants and the like', filter: { indirect: true } },
};

type Choices = Partial<Record<'search' | 'member' | 'show' | 'from' | 'to', string>>;

/** Midnight here, at the start of a day or so many days later. */
function midnight(day = '', daysLater = 0): string | undefined {
  const moment = new Date(`${day}T00:00`);
  moment.setDate(moment.getDate() + daysLater);
  return moment.toJSON()?.match(/^\d.*/)?.[0];
}

interface Filtering {
  choices: Choices;
  choose(name: keyof Choices, value: string): void;
}

/** The choices are kept in the address, so that a view can be reloaded or sent to another admin. */
export function useAuditFilter(): Filtering & { filter: AuditFilter } {
  const navigate = useNavigate();
  const address: Record<string, unknown> = useSearch({ strict: false });
  const [choices, setChoices] = useState<Choices>(() =>
    Object.fromEntries(Object.entries(address).map(([name, value]) => [name, String(value)])),
  );

  function choose(name: keyof Choices, value: string): void {
    const next = { ...choices, [name]: value || undefined };
    setChoices(next);
    void navigate({ to: '.', search: next, replace: true, resetScroll: false });
  }

  const { search, member, show = '', from, to } = choices;
  return {
    filter: {
      ...KINDS[show]?.filter,
      search,
      actorId: member,
      since: midnight(from),
      before: midnight(to, 1),
    },
    choices,
    choose,
  };
}

/** Someone who has left the org can be chosen once they are among the `actors` of the entries that show. */
export function AuditFilters({ choices, choose, actors }: Filtering & { actors: Person[] }): ReactElement {
  const members = useApi(api.members.list, {}).data?.items ?? [];
  const others = new Map(actors.map(({ id, name }) => [id, name]));
  if (choices.member && !others.has(choices.member)) others.set(choices.member, 'Someone who has left');
  for (const { id } of members) others.delete(id);
  const bound = (
    name: keyof Choices,
  ): { value: string; onChange(event: { target: { value: string } }): void } => ({
    value: choices[name] ?? '',
    onChange: (event) => choose(name, event.target.value),
  });
  return (
    <div className={styles.auditFilters}>
      <SearchInput label="Search names, SQL and details" maxLength={200} {...bound('search')} />
      <Field label="Member">
        <Select {...bound('member')}>
          <option value="">Everyone</option>
          {members.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
          {members.length > 0 && others.size > 0 && (
            <optgroup label="Not members now">
              {[...others].map(([id, name]) => (
                <option key={id} value={id}>
                  {name}
                </option>
              ))}
            </optgroup>
          )}
        </Select>
      </Field>
      <Field label="Show">
        <Select {...bound('show')}>
          {Object.entries(KINDS).map(([kind, { label }]) => (
            <option key={kind} value={kind}>
              {label}
            </option>
          ))}
        </Select>
      </Field>
      <Field label="From">
        <Input type="date" {...bound('from')} />
      </Field>
      <Field label="To">
        <Input type="date" {...bound('to')} />
      </Field>
    </div>
  );
}
