import type { ReactElement } from 'react';
import styles from '../assistants.module.css';
import type { Group } from './usage-sums.ts';

const COLOURS = 8;

/** The smallest groups share the last, grey one. */
export function colourOf(rank: number): string {
  return `var(--chart-${Math.min(rank + 1, COLOURS)})`;
}

interface ChartProps {
  groups: Group[];
  starts: number[];
  per: 'hour' | 'day';
  format(amount: number): string;
}

/** Stacked bars, whose legend is the table below them. */
export function UsageChart({ groups, starts, per, format }: ChartProps): ReactElement {
  const totals = starts.map((_, slot) => groups.reduce((sum, { slots }) => sum + (slots[slot] ?? 0), 0));
  const peak = Math.max(...totals);
  const times = new Intl.DateTimeFormat(undefined, {
    month: 'short',
    day: 'numeric',
    ...(per === 'hour' && { hour: 'numeric', minute: '2-digit' }),
  });

  function barOf(start: number, slot: number): ReactElement {
    let top = 100;
    const pieces = groups.flatMap(({ id, slots }, rank) => {
      if (!slots[slot]) return [];
      const height = (100 * slots[slot]) / peak;
      top -= height;
      return <rect key={id} x={slot + 0.12} width={0.76} y={top} height={height} fill={colourOf(rank)} />;
    });
    return (
      <g key={start}>
        <title>{`${times.format(start)}: ${format(totals[slot] ?? 0)}`}</title>
        {pieces}
        <rect className={styles.slot} x={slot} width={1} height={100} />
      </g>
    );
  }

  return (
    <figure className={styles.chart}>
      <span>
        {format(peak)} in the busiest {per}
      </span>
      <svg
        role="img"
        aria-label={`Usage by ${per}`}
        viewBox={`0 0 ${starts.length} 100`}
        preserveAspectRatio="none"
      >
        {starts.map(barOf)}
      </svg>
      <figcaption>
        <span>{times.format(starts[0])}</span>
        <span>{times.format(starts.at(-1))}</span>
      </figcaption>
    </figure>
  );
}
