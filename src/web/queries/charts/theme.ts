import { color } from 'echarts/core';
import { readColor, shownTheme, type Theme } from '../../ui/index.ts';
import type { ChartTheme } from './definition.ts';

const themes: Partial<Record<Theme, ChartTheme>> = {};

/** Each colour that is read makes the browser work out the page's styles, so it is read once. */
export function readTheme(): ChartTheme {
  const name = shownTheme.get();
  themes[name] ??= measureTheme();
  return themes[name];
}

function measureTheme(): ChartTheme {
  const colours = [1, 2, 3, 4, 5, 6, 7, 8].map((number) => readColor(`--chart-${number}`));
  const [first = ''] = colours;
  const [surface, strong] = [readColor('--bg'), readColor('--text')];
  return {
    // There can be more series than colours, and those past the eighth must still be told apart.
    palette: [...colours, ...colours.map((colour) => color.modifyAlpha(colour, 0.45))],
    ramp: [color.lerp(0.25, [surface, first]), first, color.lerp(0.45, [first, strong])],
    text: readColor('--text-muted'),
    strong,
    line: readColor('--border'),
    muted: readColor('--border-strong'),
    surface,
    // ECharts puts this in an attribute without escaping its double quotes.
    font: getComputedStyle(document.body).fontFamily.replaceAll('"', "'"),
  };
}
