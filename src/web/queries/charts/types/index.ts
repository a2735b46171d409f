import type { ChartType } from '../../../../common/charts/settings.ts';
import type { ChartDefinition } from '../definition.ts';
import { area, bar, line } from './bars-and-lines.ts';
import { funnel } from './funnel.ts';
import { heatmap } from './heatmap.ts';
import { histogram } from './histogram.ts';
import { map } from './map.ts';
import { number } from './number.ts';
import { donut, pie } from './pie.ts';
import { sankey } from './sankey.ts';
import { scatter } from './scatter.ts';
import { timeline } from './timeline.ts';
import { tree } from './tree.ts';

/** In the order in which the editor offers them. */
export const CHART_TYPES: Record<ChartType, ChartDefinition> = {
  bar,
  line,
  area,
  scatter,
  pie,
  donut,
  number,
  histogram,
  heatmap,
  funnel,
  sankey,
  timeline,
  tree,
  map,
};
