import { CalendarDays } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { type DateRange, parseRange, todayIn } from '../../common/parameters/dates.ts';
import type { ParameterDefinition } from '../../common/parameters/definition.ts';
import { Button, Field, Input, Popover } from '../ui/index.ts';
import styles from './parameters.module.css';

const DAYS = ['today', 'yesterday', '7 days ago', '30 days ago', 'start of this month', 'end of last month'];
const RANGES = [
  'yesterday',
  'last 7 days',
  'last 30 days',
  'last week',
  'last month',
  'last quarter',
  'month to date',
  'year to date',
];

function rangeOf({ value, timeZone = 'UTC' }: ParameterDefinition): DateRange | undefined {
  return typeof value === 'string' ? parseRange(value, todayIn(timeZone, Date.now())) : undefined;
}

/** What a relative date comes to today, and where. */
export function resolvedDates(definition: ParameterDefinition): string | undefined {
  const range = rangeOf(definition);
  if (!range || /^[\d.-]+$/.test(String(definition.value))) return undefined;
  const days = definition.type === 'date' ? range.start : `${range.start} to ${range.end}`;
  return `${days} (${definition.timeZone ?? 'UTC'})`;
}

interface DateChooserProps {
  definition: ParameterDefinition;
  label: string;
  onChoose(text: string): void;
}

export function DateChooser({ definition, label, onChoose }: DateChooserProps): ReactElement {
  const [isOpen, setOpen] = useState(false);
  const isRange = definition.type === 'date_range';
  function choose(text: string): void {
    setOpen(false);
    onChoose(text);
  }
  const trigger = <Button variant="ghost" size="sm" icon={CalendarDays} aria-label={`Pick ${label}`} />;
  return (
    <Popover
      label={label}
      align="end"
      open={isOpen}
      onOpenChange={setOpen}
      trigger={trigger}
      className={styles.dates}
    >
      {(isRange ? RANGES : DAYS).map((preset) => (
        <Button key={preset} size="sm" variant="ghost" onClick={() => choose(preset)}>
          {preset}
        </Button>
      ))}
      <FixedDates initial={rangeOf(definition)} isRange={isRange} onChoose={choose} />
    </Popover>
  );
}

interface FixedDatesProps {
  initial: DateRange | undefined;
  isRange: boolean;
  onChoose(text: string): void;
}

function FixedDates({ initial, isRange, onChoose }: FixedDatesProps): ReactElement {
  const [start, setStart] = useState(initial?.start ?? '');
  const [end, setEnd] = useState(initial?.end ?? '');
  const text = isRange ? `${start}..${end}` : start;
  return (
    <div className={styles.fixed}>
      <Field label={isRange ? 'From' : 'On'}>
        <Input type="date" value={start} onChange={(event) => setStart(event.target.value)} />
      </Field>
      {isRange && (
        <Field label="To">
          <Input type="date" value={end} min={start} onChange={(event) => setEnd(event.target.value)} />
        </Field>
      )}
      <Button disabled={!parseRange(text, start)} onClick={() => onChoose(text)}>
        Apply
      </Button>
    </div>
  );
}
