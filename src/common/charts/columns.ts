import type * as z from 'zod';
import { AetherError } from '../errors.ts';
import type { chartSettings } from './settings.ts';

export function refuseUnknownColumns(
  chart: z.output<typeof chartSettings>,
  columns: { name: string }[],
): void {
  const names = columns.map(({ name }) => name);
  const { x, series, start, end, parent, latitude, longitude, levels = [], y } = chart;
  const used = [
    x,
    series,
    start,
    end,
    parent,
    latitude,
    longitude,
    ...levels,
    ...y.map(({ column }) => column),
  ];
  const unknown = used.find((name) => name !== undefined && !names.includes(name));
  if (unknown === undefined) return;
  throw new AetherError('invalid_input', `The result has no column ${unknown}.`, {
    remedy: `Its columns are ${names.join(', ')}.`,
  });
}
