import { ChevronRight, Eye, Table2 } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import type { SchemaTable } from '../../common/operations/connectors.ts';
import type { Column } from '../../common/results/columns.ts';
import { Button } from '../ui/index.ts';
import { KindIcon } from './kind-icon.tsx';
import styles from './schema-tree.module.css';

const SHOWN_AT_ONCE = 100;

interface TreeItemProps {
  icon: ReactNode;
  name: string;
  detail?: string;
  /** Shown on hover or focus, in place of the detail. */
  actions?: ReactNode;
  startsOpen?: boolean;
  children: ReactNode;
}

/** A line that unfolds. What is inside it is rendered only while it is open. */
export function TreeItem({
  icon,
  name,
  detail,
  actions,
  startsOpen = false,
  children,
}: TreeItemProps): ReactElement {
  const [isOpen, setOpen] = useState(startsOpen);
  return (
    <li>
      <div className={styles.line}>
        <button type="button" aria-expanded={isOpen} title={name} onClick={() => setOpen(!isOpen)}>
          <ChevronRight size={12} className={styles.chevron} />
          {icon}
          <span className={styles.name}>{name}</span>
          {detail && <span className={styles.detail}>{detail}</span>}
        </button>
        {actions && <div className={styles.actions}>{actions}</div>}
      </div>
      {isOpen && <div className={styles.inside}>{children}</div>}
    </li>
  );
}

export function Tree({ label, children }: { label: string; children: ReactNode }): ReactElement {
  return (
    <ul className={styles.tree} aria-label={label}>
      {children}
    </ul>
  );
}

export function TreeNote({ children }: { children: ReactNode }): ReactElement {
  return <p className={styles.note}>{children}</p>;
}

export function ColumnList({ columns }: { columns: Column[] }): ReactElement {
  return (
    <Tree label="Columns">
      {columns.map(({ name, kind, type }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a result's column names can repeat, and never reorder.
        <li key={index} className={styles.column} title={`${name} · ${type}`}>
          <KindIcon kind={kind} />
          <span className={styles.name}>{name}</span>
          <span className={styles.detail}>{type.toLowerCase()}</span>
        </li>
      ))}
    </Tree>
  );
}

/** Whether a table, or one of its columns, has the text in its name. */
export function mentions(name: string, columns: Column[], search: string): boolean {
  const wanted = search.trim().toLowerCase();
  return [name, ...columns.map((column) => column.name)].some((text) => text.toLowerCase().includes(wanted));
}

interface SchemaTreeProps {
  schema: { items: SchemaTable[]; truncated: boolean };
  search: string;
  actions?(table: SchemaTable): ReactNode;
}

export function SchemaTree({ schema, search, actions }: SchemaTreeProps): ReactElement {
  const [shown, setShown] = useState(SHOWN_AT_ONCE);
  const labelOf = (table: SchemaTable): string =>
    table.isImplied || !table.schema ? table.name : `${table.schema}.${table.name}`;
  const found = schema.items.filter((table) => mentions(labelOf(table), table.columns, search));
  return (
    <>
      <Tree label="Tables">
        {found.slice(0, shown).map((table) => (
          <TreeItem
            key={JSON.stringify([table.schema, table.name])}
            icon={table.kind === 'view' ? <Eye size={14} /> : <Table2 size={14} />}
            name={labelOf(table)}
            actions={actions?.(table)}
          >
            <ColumnList columns={table.columns} />
          </TreeItem>
        ))}
      </Tree>
      {found.length === 0 && (
        <TreeNote>{search ? 'Nothing matches.' : 'This database user can read no tables.'}</TreeNote>
      )}
      {found.length > shown && (
        <Button size="sm" variant="ghost" onClick={() => setShown(shown + 5 * SHOWN_AT_ONCE)}>
          Show more ({(found.length - shown).toLocaleString('en')})
        </Button>
      )}
      {schema.truncated && (
        <TreeNote>The database has more tables than can be listed. All can be queried.</TreeNote>
      )}
    </>
  );
}
