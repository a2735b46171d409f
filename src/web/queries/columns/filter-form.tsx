import { type ReactElement, useState } from 'react';
import type { Column, ColumnKind } from '../../../common/results/columns.ts';
import type { Filter } from '../../../common/results/views.ts';
import { useAction } from '../../api/index.ts';
import { Button, explain, Input, Select } from '../../ui/index.ts';
import styles from './columns.module.css';
import { type Operator, operatorsFor, wordsFor } from './filters.ts';

const EXAMPLES: Partial<Record<ColumnKind, string>> = {
  time: '14:30',
  timestamp: '2024-03-01 14:30',
  timestamptz: '2024-03-01 14:30 (UTC)',
  interval: '2 days',
};

interface FilterFormProps {
  column: Column;
  /** Rejects if the value does not suit the column. */
  onAdd(condition: Omit<Filter, 'column'>): Promise<void>;
}

export function FilterForm({ column: { kind }, onAdd }: FilterFormProps): ReactElement {
  const operators = operatorsFor(kind);
  const [op, setOp] = useState(operators[0] as Operator);
  const [value, setValue] = useState(kind === 'boolean' ? 'true' : '');
  const add = useAction(onAdd, { inlineError: true });
  const takesValue = op !== 'null' && op !== 'not_null';
  const control = { 'aria-label': 'Value', value, 'data-autofocus': true };
  return (
    <form
      className={styles.form}
      onSubmit={(event) => {
        event.preventDefault();
        add.mutate(takesValue ? { op, value } : { op });
      }}
    >
      <Select aria-label="Condition" value={op} onChange={(event) => setOp(event.target.value as Operator)}>
        {operators.map((operator) => (
          <option key={operator} value={operator}>
            {wordsFor(operator, kind)}
          </option>
        ))}
      </Select>
      {takesValue && kind === 'boolean' && (
        <Select {...control} onChange={(event) => setValue(event.target.value)}>
          <option>true</option>
          <option>false</option>
        </Select>
      )}
      {takesValue && kind !== 'boolean' && (
        <Input
          {...control}
          type={kind === 'date' ? 'date' : 'text'}
          placeholder={EXAMPLES[kind]}
          required={kind !== 'text' || (op !== 'eq' && op !== 'ne')}
          onChange={(event) => setValue(event.target.value)}
        />
      )}
      <Button type="submit" loading={add.isPending}>
        Filter
      </Button>
      {add.error && <p role="alert">{explain(add.error).message}</p>}
    </form>
  );
}
