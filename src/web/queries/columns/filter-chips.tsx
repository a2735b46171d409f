import { ListFilter, X } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Column } from '../../../common/results/columns.ts';
import { columnAt } from '../../../common/results/columns.ts';
import type { Filter } from '../../../common/results/views.ts';
import { Button } from '../../ui/index.ts';
import styles from './columns.module.css';
import { conditionText, withoutFilter } from './filters.ts';

interface FilterChipsProps {
  columns: Column[];
  filters: Filter[] | undefined;
  onChange(filters: Filter[] | undefined): void;
}

export function FilterChips({ columns, filters, onChange }: FilterChipsProps): ReactElement | null {
  if (!filters?.length) return null;
  return (
    <div className={styles.chips}>
      <ListFilter size={14} />
      <ul aria-label="Filters">
        {filters.map((filter) => {
          const { name = '', kind = 'text' } = columnAt(columns, filter.column) ?? {};
          const condition = conditionText(filter, kind);
          return (
            <li key={JSON.stringify(filter)}>
              <span title={`${name} ${condition}`}>
                <strong>{name}</strong> {condition}
              </span>
              <button
                type="button"
                className={styles.remove}
                aria-label={`Remove filter: ${name} ${condition}`}
                onClick={() => onChange(withoutFilter(filters, filter))}
              >
                <X size={12} />
              </button>
            </li>
          );
        })}
      </ul>
      {filters.length > 1 && (
        <Button size="sm" variant="ghost" onClick={() => onChange(undefined)}>
          Clear
        </Button>
      )}
    </div>
  );
}
