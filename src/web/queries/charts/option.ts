import type { EChartsOption } from 'echarts';
import { shortened } from '../../../common/words.ts';
import type { ChartTheme, Drawing, Tooltip } from './definition.ts';

/**
 * A drawing with what all charts share. ECharts takes a string from a formatter as HTML, so `render` must
 * build the tooltip from text nodes.
 */
export function optionOf(
  { option, tooltip }: Drawing,
  theme: ChartTheme,
  render: (tooltip: Tooltip) => HTMLElement,
): EChartsOption {
  return {
    useUTC: true,
    animation: false,
    color: theme.palette,
    textStyle: { fontFamily: theme.font, color: theme.text },
    ...option,
    legend: {
      show: false,
      type: 'scroll',
      bottom: 0,
      icon: 'circle',
      itemWidth: 8,
      itemHeight: 8,
      itemGap: 14,
      textStyle: { color: theme.text, lineHeight: 16 },
      formatter: (name) => shortened(name, 39),
      pageTextStyle: { color: theme.text },
      pageIconColor: theme.text,
      pageIconInactiveColor: theme.line,
      pageIconSize: 10,
      ...option.legend,
    },
    tooltip: {
      confine: true,
      backgroundColor: theme.surface,
      borderColor: theme.line,
      ...option.tooltip,
      formatter: (hits) => render(tooltip([hits].flat())),
    },
  };
}
