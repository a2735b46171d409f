import { type ReactElement, useState } from 'react';
import type { ScheduleSettings } from '../../common/operations/schedules.ts';
import { api, useApi } from '../api/index.ts';
import { timeZoneOptions } from '../parameters/time-zones.ts';
import {
  Choice,
  ErrorCallout,
  Field,
  Input,
  type Option,
  optionsOf,
  plainOptions,
  useDebounced,
} from '../ui/index.ts';
import { cronOf, REPEATS, type Recurrence, recurrenceOf } from './presets.ts';
import styles from './schedules.module.css';
import { momentIn } from './states.tsx';

type Times = Pick<ScheduleSettings, 'cron' | 'timezone'>;

const WEEKDAYS = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'].map(
  (name, index): Option => [String((index + 1) % 7), name],
);
const DAYS: Option[] = [
  ...Array.from({ length: 28 }, (_, index): Option => [String(index + 1), String(index + 1)]),
  ['L', 'The last'],
];
const PREVIEW_AFTER_MS = 200;

export function TimesFields({
  cron,
  timezone,
  onChange,
}: Times & { onChange(times: Partial<Times>): void }): ReactElement {
  const [recurrence, setRecurrence] = useState(() => recurrenceOf(cron));
  const { repeat, weekday, day } = recurrence;
  function change(fields: Partial<Recurrence>): void {
    const next = { ...recurrence, custom: cron, ...fields };
    setRecurrence(next);
    onChange({ cron: cronOf(next) });
  }
  return (
    <>
      <div className={styles.fields}>
        <Choice
          label="Repeat"
          options={optionsOf(REPEATS)}
          value={repeat}
          onChange={(next) => change({ repeat: next })}
        />
        {repeat === 'weekly' && (
          <Choice
            label="Day"
            options={WEEKDAYS}
            value={weekday}
            onChange={(next) => change({ weekday: next })}
          />
        )}
        {repeat === 'monthly' && (
          <Choice label="Day" options={DAYS} value={day} onChange={(next) => change({ day: next })} />
        )}
        <TimeField recurrence={recurrence} onChange={change} />
        <Choice
          label="Time zone"
          options={timeZoneOptions(timezone)}
          value={timezone}
          onChange={(next) => onChange({ timezone: next })}
        />
      </div>
      <Preview cron={useDebounced(cron, PREVIEW_AFTER_MS)} timezone={timezone} />
    </>
  );
}

function TimeField(props: {
  recurrence: Recurrence;
  onChange(fields: Partial<Recurrence>): void;
}): ReactElement {
  const { recurrence, onChange } = props;
  const { repeat, time, custom } = recurrence;
  if (repeat === 'custom') {
    return (
      <Field label="Cron expression" hint="Minute, hour, day, month, weekday">
        <Input mono required value={custom} onChange={(event) => onChange({ custom: event.target.value })} />
      </Field>
    );
  }
  if (repeat === 'hourly') {
    const minutes = Array.from({ length: 60 }, (_, minute) => String(minute).padStart(2, '0'));
    return (
      <Choice
        label="At minute"
        options={plainOptions(minutes)}
        value={time.slice(3)}
        onChange={(minute) => onChange({ time: `${time.slice(0, 2) || '09'}:${minute}` })}
      />
    );
  }
  return (
    <Field label="Time">
      <Input type="time" required value={time} onChange={(event) => onChange({ time: event.target.value })} />
    </Field>
  );
}

function Preview(times: Times): ReactElement {
  const { data, error } = useApi(api.schedules.preview, times, { keepPrevious: true, staleTime: 0 });
  if (error) return <ErrorCallout error={error} />;
  return (
    <div className={styles.preview} role="status" aria-label="Next times">
      <strong>{data?.description ?? '…'}</strong>
      <ol>
        {data?.next.slice(0, 3).map((time) => (
          <li key={time}>{momentIn(times.timezone, time)}</li>
        ))}
      </ol>
    </div>
  );
}
