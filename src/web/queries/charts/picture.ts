import type { EChartsOption } from 'echarts';
import { init, use as register } from 'echarts/core';
import { CanvasRenderer } from 'echarts/renderers';
import { download } from '../../ui/index.ts';
import type { ChartTheme, Figures, Graphic } from './definition.ts';
import { optionOf } from './option.ts';
import { readTheme } from './theme.ts';

register(CanvasRenderer);

const [WIDTH, HEIGHT, MARGIN, SCALE] = [960, 480, 20, 2];
const [TITLE_HEIGHT, NOTE_HEIGHT, FIGURE_HEIGHT] = [32, 20, 80];

/** Downloads a chart as a PNG of one size whatever the screen, with its title and its notes. */
export async function savePicture(
  plot: Graphic | Figures,
  title: string | undefined,
  notes: string[],
): Promise<void> {
  const theme = readTheme();
  const graphic = 'draw' in plot ? paint(plot, theme) : undefined;
  const figures = 'figures' in plot ? plot.figures : [];
  const top = MARGIN + (title ? TITLE_HEIGHT : 0);
  const bottom = top + (graphic ? graphic.height / SCALE : figures.length * FIGURE_HEIGHT);
  const canvas = new OffscreenCanvas(
    (WIDTH + 2 * MARGIN) * SCALE,
    (bottom + notes.length * NOTE_HEIGHT + MARGIN) * SCALE,
  );
  const context = canvas.getContext('2d') as OffscreenCanvasRenderingContext2D;
  function write(text: string, y: number, font: string, colour: string): void {
    context.font = `${font} ${theme.font}`;
    context.fillStyle = colour;
    context.fillText(text, MARGIN, y, WIDTH);
  }

  context.fillStyle = theme.surface;
  context.fillRect(0, 0, canvas.width, canvas.height);
  if (graphic) context.drawImage(graphic, MARGIN * SCALE, top * SCALE);
  context.scale(SCALE, SCALE);
  context.textBaseline = 'top';
  if (title) write(title, MARGIN, '600 16px', theme.strong);
  for (const [index, { name, text }] of figures.entries()) {
    write(name, top + index * FIGURE_HEIGHT, '13px', theme.text);
    write(text, top + index * FIGURE_HEIGHT + 22, '600 36px', theme.strong);
  }
  for (const [index, note] of notes.entries())
    write(note, bottom + 8 + index * NOTE_HEIGHT, '12px', theme.text);
  download(await canvas.convertToBlob(), `${title || 'chart'}.png`);
}

function paint(plot: Graphic, theme: ChartTheme): HTMLCanvasElement {
  const drawing = plot.draw({ theme, width: WIDTH });
  const height = Math.max(HEIGHT, drawing.height ?? 0);
  const chart = init(document.createElement('div'), null, { renderer: 'canvas', width: WIDTH, height });
  const option = optionOf(drawing, theme, () => document.createElement('div'));
  // A picture's legend cannot be paged.
  const legend: EChartsOption['legend'] = { ...option.legend, type: 'plain', itemGap: 8, padding: 0 };
  chart.setOption({ ...option, legend });
  const canvas = chart.renderToCanvas({ pixelRatio: SCALE });
  chart.dispose();
  return canvas;
}
