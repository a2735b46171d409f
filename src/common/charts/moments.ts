import type { Value } from '../results/columns.ts';

export const MOMENT = /^(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d:\d\d)(\.\d{1,3})?\d*(?:\+00)?)?$/;

export function momentOf(value: Value): number {
  const [, date, time = '00:00:00', fraction = ''] = MOMENT.exec(String(value)) ?? [];
  return date ? Date.parse(`${date}T${time}${fraction}Z`) : Number.NaN;
}
