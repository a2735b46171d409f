// What a type of chart is. Each file in types/ gives one, and nothing else knows the types apart.

import type { EChartsOption } from 'echarts';
import type { use } from 'echarts/core';
import type { LucideIcon } from 'lucide-react';
import type { Aggregated, Grouping } from '../../../common/charts/aggregated.ts';
import type { Profile } from '../../../common/charts/profile.ts';
import type { Question, Subject } from '../../../common/charts/questions.ts';
import type { ChartSettings } from '../../../common/charts/settings.ts';
import type { Value } from '../../../common/results/columns.ts';

export interface ChartDefinition {
  label: string;
  icon: LucideIcon;
  /** Columns are kept when a chart changes type within its family, and otherwise guessed again. */
  family?: string;
  slots: Slot[];
  /** With `isPlain`, columns are drawn as they are. */
  measures?: { label: string; most: number; isPlain?: boolean };
  controls: Control[];
  guess(profile: Profile): Omit<ChartSettings, 'type'>;
  /** What it needs of ECharts beyond the common parts. */
  parts?(): Promise<{ PARTS: Parameters<typeof use>[0] }>;
  plot(request: PlotRequest): Promise<Plot>;
}

/** A setting that names a column. */
export interface Slot {
  key: 'x' | 'series' | 'start' | 'end' | 'parent' | 'latitude' | 'longitude';
  label: string;
  holds?: 'numbers' | 'dates or numbers';
  /** What choosing no column is called, where that is a choice. */
  none?: string;
  /** Whether other settings make it meaningless. */
  isUnused?(settings: ChartSettings): boolean;
}

export type Control =
  'bucket' | 'bins' | 'levels' | 'sort' | 'stacked' | 'horizontal' | 'labels' | 'xAxis' | 'yAxis' | 'format';

export interface PlotRequest extends Subject {
  aggregate(question: Question): Promise<Aggregated>;
}

export type Plot = { problem: string } | Figures | Graphic;

export interface Figures {
  figures: { name: string; text: string; exact: string }[];
  notes: Note[];
}

export interface Graphic {
  /** What it shows, such as `Sum of total by region`. */
  subject: string;
  notes: Note[];
  draw(frame: Frame): Drawing;
  /** What a mark stands for, for a chart that can be clicked. Nothing for one that sums up the rest. */
  markAt?(hit: Hit): Mark | undefined;
  /** Hands ECharts the outlines that `draw` names. */
  outlines?: { name: string; shapes: object };
}

/** The values of `x` and `series` at a mark, and how `x` was rounded. */
export interface Mark extends Pick<Grouping, 'bucket' | 'width'> {
  x: Value | undefined;
  series?: Value | undefined;
}

/** A sentence on what was left out or rounded, or false where nothing was. */
export type Note = string | false | undefined;

export interface Frame {
  theme: ChartTheme;
  width: number;
}

export interface Drawing {
  /** How low it can go in a frame of a fixed size before it scrolls. `height` unless given. */
  leastHeight?: number;
  option: EChartsOption;
  tooltip(hits: Hit[]): Tooltip;
  /** The height below which its labels would not fit. */
  height?: number;
}

export interface ChartTheme {
  palette: string[];
  /** From the least value to the greatest. */
  ramp: string[];
  text: string;
  strong: string;
  line: string;
  muted: string;
  surface: string;
  font: string;
}

export interface Hit {
  seriesIndex?: number;
  dataIndex: number;
  dataType?: string;
  data?: unknown;
  name?: string;
  color?: unknown;
}

export interface Tooltip {
  title: string;
  lines: { colour?: unknown; name: string; value: string }[];
}
