import { type CSSProperties, Fragment, type ReactElement, useState } from 'react';
import type { Value } from '../../../common/results/columns.ts';
import type { Summary } from '../../../common/results/summary.ts';
import { countOf } from '../../../common/words.ts';
import { Checkbox } from '../../ui/index.ts';
import { lineOf } from '../grid/values.ts';
import styles from './columns.module.css';

type Bin = Summary['histogram'][number];

/** As long as a filter's value may be, with room for several in the address of an export. */
const LONGEST_CHOICE = 1000;

export function Figures({ summary }: { summary: Summary }): ReactElement {
  const { count, nulls, distinct, min, max, sum, mean } = summary;
  const figures: [string, Value][] = [
    ['Rows', count.toLocaleString('en')],
    ['Nulls', nulls.toLocaleString('en')],
    ['Distinct', distinct.toLocaleString('en')],
    ['Min', min],
    ['Max', max],
    ['Sum', sum],
    ['Mean', mean],
  ];
  return (
    <dl className={styles.figures}>
      {figures.map(
        ([name, value]) =>
          value !== null && (
            <Fragment key={name}>
              <dt>{name}</dt>
              <dd>{lineOf(value) || '(empty)'}</dd>
            </Fragment>
          ),
      )}
    </dl>
  );
}

function shareOf(count: number, most: number): CSSProperties {
  return { '--share': count / most } as CSSProperties;
}

export function Histogram({ bins, onChoose }: { bins: Bin[]; onChoose(bin: Bin): void }): ReactElement {
  const [pointed, setPointed] = useState<Bin>();
  const most = Math.max(...bins.map(({ count }) => count));
  const textOf = ({ from, to, count }: Bin): string => `${from} to under ${to}: ${countOf(count, 'row')}`;
  return (
    <figure className={styles.histogram} aria-label="Histogram">
      <div onPointerLeave={() => setPointed(undefined)}>
        {bins.map((bin) => (
          <button
            key={bin.from}
            type="button"
            aria-label={textOf(bin)}
            disabled={bin.count === 0}
            style={shareOf(bin.count, most)}
            onPointerEnter={() => setPointed(bin)}
            onFocus={() => setPointed(bin)}
            onClick={() => onChoose(bin)}
          />
        ))}
      </div>
      <figcaption>{pointed ? textOf(pointed) : 'Choose a bar to keep its rows'}</figcaption>
    </figure>
  );
}

interface TopValuesProps {
  summary: Summary;
  chosen: (string | null)[];
  onChange(chosen: (string | null)[]): void;
}

export function TopValues({
  summary: { top, nulls, distinct },
  chosen,
  onChange,
}: TopValuesProps): ReactElement {
  const choices = nulls > 0 ? [...top, { value: null, count: nulls }] : top;
  const most = Math.max(...choices.map(({ count }) => count));
  return (
    <ul className={styles.values} aria-label="Most frequent values">
      {choices.map(({ value, count }) => {
        const text = value === null ? null : String(value);
        return (
          <li key={JSON.stringify(text)} style={shareOf(count, most)}>
            <Checkbox
              label={text ? <span>{lineOf(text)}</span> : <em>{text === null ? 'NULL' : '(empty)'}</em>}
              checked={chosen.includes(text)}
              disabled={(text?.length ?? 0) > LONGEST_CHOICE}
              onChange={(isChosen) =>
                onChange(isChosen ? [...chosen, text] : chosen.filter((one) => one !== text))
              }
            />
            {count.toLocaleString('en')}
          </li>
        );
      })}
      {distinct > top.length && <li>and {countOf(distinct - top.length, 'other value')}</li>}
    </ul>
  );
}
