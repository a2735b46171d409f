import mermaid from 'mermaid';
import type { Theme } from '../../ui/index.ts';

export interface Request {
  source: string;
  theme: Theme;
}

export type Answer = { svg: string; width: number; height: number } | { error: string };

async function answer({ source, theme }: Request): Promise<Answer> {
  try {
    const config = {
      securityLevel: 'strict',
      theme: theme === 'dark' ? 'redux-dark-color' : 'redux-color',
    } as const;
    const { svg, width, height } = await mermaid.render('diagram', source, { config });
    return { svg, width, height };
  } catch (error) {
    return { error: (error as Error).message };
  }
}

addEventListener('message', async ({ data }: MessageEvent<Request>) => postMessage(await answer(data)));
