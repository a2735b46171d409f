import { Table2, UserPlus } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { Warehouse, WarehouseTable } from '../../common/operations/warehouses.ts';
import { api, useAction, useApi } from '../api/index.ts';
import {
  Badge,
  Button,
  Checkbox,
  EmptyState,
  Loaded,
  Menu,
  MenuItem,
  Muted,
  matchesWords,
  SearchInput,
  VisuallyHidden,
} from '../ui/index.ts';
import { byDatabase, PAGE } from './listing.ts';
import { type Subject, useSubjects } from './subjects.ts';
import styles from './warehouses.module.css';

export function Matrix({ warehouse: { id } }: { warehouse: Warehouse }): ReactElement {
  const query = useApi(api.warehouses.tables, { id });
  return (
    <Loaded query={query}>
      {({ items }) =>
        items.length > 0 ? (
          <Grid id={id} tables={items} />
        ) : (
          <EmptyState
            icon={Table2}
            title="No tables yet"
            description="Tables that the provisioner can see show up here."
          />
        )
      }
    </Loaded>
  );
}

/** Every group has a column. A member has one once they have a grant of their own, or are added. */
function Grid({ id, tables }: { id: string; tables: WarehouseTable[] }): ReactElement {
  const { groups, members } = useSubjects();
  const [search, setSearch] = useState('');
  const [limit, setLimit] = useState(PAGE);
  const granted = new Set(tables.flatMap(({ subjectIds }) => subjectIds));
  const [kept, setKept] = useState([...granted]);
  const hasColumn = (member: Subject): boolean => granted.has(member.id) || kept.includes(member.id);
  const subjects = [...groups, ...members.filter(hasColumn)];
  const others = members.filter((member) => !hasColumn(member));
  const found = tables.filter(({ database, table }) => matchesWords(`${database}.${table}`, search));
  return (
    <div className={styles.panel}>
      <div className={styles.toolbar}>
        <SearchInput
          label="Find a table"
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
        {others.length > 0 && (
          <Menu trigger={<Button icon={UserPlus}>Add a member</Button>}>
            {others.map((member) => (
              <MenuItem key={member.id} onSelect={() => setKept([...kept, member.id])}>
                {member.label}
              </MenuItem>
            ))}
          </Menu>
        )}
      </div>
      <div className={styles.matrix}>
        <table aria-label="Grants">
          <thead>
            <tr>
              <th scope="col">Table</th>
              {subjects.map((subject) => (
                <th key={subject.id} scope="col" title={subject.label}>
                  {subject.name}
                </th>
              ))}
            </tr>
          </thead>
          {byDatabase(found.slice(0, limit)).map(([database, own]) => (
            <DatabaseRows key={database} id={id} database={database} tables={own} subjects={subjects} />
          ))}
        </table>
      </div>
      {found.length > limit && <Button onClick={() => setLimit(limit + PAGE)}>Show more</Button>}
      <Muted>
        {found.length === 0
          ? 'No table matches.'
          : 'A member reads what is ticked for them, for any group of theirs, or for Everyone.'}
      </Muted>
    </div>
  );
}

interface RowsProps {
  id: string;
  database: string;
  tables: WarehouseTable[];
}

function DatabaseRows({ subjects, ...props }: RowsProps & { subjects: Subject[] }): ReactElement {
  const { database, tables } = props;
  const ticks = (what: string, covered: WarehouseTable[]): ReactElement[] =>
    subjects.map((subject) => (
      <Tick key={subject.id} {...props} tables={covered} subject={subject} what={what} />
    ));
  return (
    <tbody>
      <tr className={styles.database}>
        <th scope="row">{database}</th>
        {ticks(`the listed tables of ${database}`, tables)}
      </tr>
      {tables.map((each) => (
        <tr key={each.table}>
          <th scope="row" title={each.table}>
            {each.table} {each.status === 'new' && <Badge tone="accent">New</Badge>}
            {each.status === 'missing' && <Badge tone="warning">Gone</Badge>}
          </th>
          {ticks(`${database}.${each.table}`, [each])}
        </tr>
      ))}
    </tbody>
  );
}

function Tick({
  id,
  database,
  tables,
  subject,
  what,
}: RowsProps & { subject: Subject; what: string }): ReactElement {
  const isHeld = ({ subjectIds }: WarehouseTable): boolean => subjectIds.includes(subject.id);
  // A table that is gone can be revoked, but not granted.
  const open = tables.filter((each) => each.status !== 'missing' || isHeld(each));
  const change = useAction(
    (grants: boolean) =>
      api.warehouses[grants ? 'grant' : 'revoke']({
        id,
        subjectId: subject.id,
        database,
        tables: open.filter((each) => isHeld(each) !== grants).map(({ table }) => table),
      }),
    { invalidates: [api.warehouses.tables, api.warehouses.list] },
  );
  return (
    <td>
      <Checkbox
        label={<VisuallyHidden>{`${subject.name} may read ${what}`}</VisuallyHidden>}
        checked={change.isPending ? change.variables : open.length > 0 && open.every(isHeld)}
        disabled={open.length === 0}
        onChange={(grants) => change.isPending || change.mutate(grants)}
      />
    </td>
  );
}
