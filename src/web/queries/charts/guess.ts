import type { Profile } from '../../../common/charts/profile.ts';
import type { ChartSettings, ChartType } from '../../../common/charts/settings.ts';
import { CHART_TYPES } from './types/index.ts';

/** A chart as another type. Its title stays, and so do its columns and measures where they still suit. */
export function changeType(settings: ChartSettings, type: ChartType, profile: Profile): ChartSettings {
  const [from, to] = [CHART_TYPES[settings.type], CHART_TYPES[type]];
  if (from === to || (to.family && from.family === to.family)) return { ...settings, type };
  const used = [settings.x, settings.series, settings.y[0]?.column];
  const isUsed = (name: string): number => Number(used.includes(name));
  const columns = profile.columns.toSorted((a, b) => isUsed(b.name) - isUsed(a.name));
  const keepsMeasures = [from, to].every(({ measures }) => measures && !measures.isPlain);
  return {
    type,
    title: settings.title,
    ...to.guess({ ...profile, columns }),
    ...(keepsMeasures && { y: settings.y, format: settings.format }),
  };
}
