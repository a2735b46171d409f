import { distinctlyNamed } from '../../../common/charts/names.ts';
import { isContinuous } from '../../../common/charts/profile.ts';
import { inFull } from '../../../common/charts/questions.ts';
import type { ChartSettings } from '../../../common/charts/settings.ts';
import { type Column, isNumeric, isTemporal } from '../../../common/results/columns.ts';
import type { Control, Plot, PlotRequest, Slot } from './definition.ts';
import { CHART_TYPES } from './types/index.ts';

const SLOT_KEYS: Slot['key'][] = ['x', 'series', 'start', 'end', 'parent', 'latitude', 'longitude'];
const CONTROLS: Control[] = [
  'bucket',
  'bins',
  'levels',
  'sort',
  'stacked',
  'horizontal',
  'labels',
  'xAxis',
  'yAxis',
  'format',
];

export async function plotOf(request: PlotRequest): Promise<Plot> {
  const { rowCount } = request;
  const columns = distinctlyNamed(request.columns);
  const settings = effective(request.settings, columns);
  const problem = rowCount === 0 ? 'There are no rows to draw.' : problemWith(settings, columns);
  if (problem) return { problem };
  const subject = { settings, columns, rowCount };
  const aggregate: PlotRequest['aggregate'] = (question) => request.aggregate(inFull(subject, question));
  return CHART_TYPES[settings.type].plot({ ...subject, aggregate });
}

export function slotsOf(settings: ChartSettings): Slot[] {
  return CHART_TYPES[settings.type].slots.filter((slot) => !slot.isUnused?.(settings));
}

export function fitsSlot({ holds }: Slot, column: Column): boolean {
  return holds === 'numbers' ? isNumeric(column.kind) : !holds || isContinuous(column);
}

/** Settings without those that mean nothing for this type of chart and these columns. */
export function effective(stored: ChartSettings, columns: Column[]): ChartSettings {
  const { controls, measures } = CHART_TYPES[stored.type];
  const settings = { ...stored };
  for (const key of SLOT_KEYS) if (!slotsOf(stored).some((slot) => slot.key === key)) delete settings[key];
  for (const control of CONTROLS) if (!controls.includes(control)) delete settings[control];
  const x = columns.find(({ name }) => name === settings.x);
  if (!x || !isTemporal(x.kind)) delete settings.bucket;
  if (!settings.stacked) delete settings.normalized;
  if (!controls.includes('sort')) delete settings.reverse;
  const most = settings.series === undefined ? measures?.most : 1;
  return { ...settings, y: measures ? settings.y.slice(0, most) : [{ fn: 'count' }] };
}

/** Why these settings cannot be drawn from these columns, if they cannot. */
export function problemWith(settings: ChartSettings, columns: Column[]): string | undefined {
  const find = (name: string | undefined): Column | undefined =>
    columns.find((column) => column.name === name);
  const named = [
    ...SLOT_KEYS.map((key) => settings[key]),
    ...(settings.levels ?? []),
    ...settings.y.map(({ column }) => column),
  ];
  const missing = named.find((name) => name !== undefined && !find(name));
  if (missing !== undefined) return `The result has no column “${missing}”.`;
  for (const slot of slotsOf(settings)) {
    const found = find(settings[slot.key]);
    if (!found && !slot.none)
      return `Choose a column${slot.holds ? ` of ${slot.holds}` : ''} as “${slot.label}”.`;
    if (found && !fitsSlot(slot, found)) return `“${found.name}” does not hold ${slot.holds}.`;
  }
  for (const { fn, column } of settings.y) {
    const counts = !CHART_TYPES[settings.type].measures?.isPlain && fn.startsWith('count');
    const found = find(column);
    if (!found && !(counts && fn === 'count')) return 'Choose a column of numbers to measure.';
    const picksOne = settings.type === 'number' && (fn === 'min' || fn === 'max');
    if (found && !counts && !picksOne && !isNumeric(found.kind))
      return `“${found.name}” does not hold numbers.`;
  }
  const isBackwards = [settings.xAxis, settings.yAxis].some((axis) => Number(axis?.min) >= Number(axis?.max));
  return isBackwards ? 'An axis must end above where it starts.' : undefined;
}
