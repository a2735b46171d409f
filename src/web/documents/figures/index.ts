// Blocks that are drawn as what their source says. Each library is fetched when its first figure is in sight.
import type { Theme } from '../../ui/index.ts';

/** Rejects with what is wrong with the source, or resolves to null if it is just shown as code. */
export type Draw = (source: string, theme: Theme) => Promise<Element | null>;

export async function drawMath(tex: string, isDisplay: boolean): Promise<Element> {
  return (await import('./math.ts')).typeset(tex, isDisplay);
}

const drawDiff: Draw = async (source) => (await import('./diff.ts')).drawDiff(source);

export const FIGURES = new Map<string, Draw>([
  ['math', (tex) => drawMath(tex, true)],
  ['mermaid', async (source, theme) => (await import('./diagram.ts')).drawDiagram(source, theme)],
  ['diff', drawDiff],
  ['patch', drawDiff],
]);
