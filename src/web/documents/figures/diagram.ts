// Mermaid runs in a worker, so no diagram can hold up typing. Its SVG is shown as an image, in which a browser
// runs no script, loads nothing and follows no link.
import type { Theme } from '../../ui/index.ts';
import { element } from '../editor/elements.ts';
import type { Answer, Request } from './diagram-worker.ts';

const PATIENCE_MS = 20_000;

let worker: Worker | undefined;
let queue: Promise<unknown> = Promise.resolve();

function ask(request: Request): Promise<Answer> {
  worker ??= new Worker(new URL('./diagram-worker.ts', import.meta.url), { type: 'module' });
  const asked = worker;
  return new Promise((resolve) => {
    const giveUp = (error: string): void => {
      clearTimeout(timer);
      asked.terminate();
      worker = undefined;
      resolve({ error });
    };
    const timer = setTimeout(
      giveUp,
      PATIENCE_MS,
      'This diagram takes too long to draw. Split it into smaller ones.',
    );
    asked.onerror = () => giveUp('Diagrams could not be loaded. Check the connection, and reload the page.');
    asked.onmessage = ({ data }) => {
      clearTimeout(timer);
      resolve(data);
    };
    asked.postMessage(request);
  });
}

export async function drawDiagram(source: string, theme: Theme): Promise<Element> {
  const turn = queue.then(() => ask({ source, theme }));
  queue = turn;
  const answer = await turn;
  if ('error' in answer) throw new Error(answer.error);
  const title = /^\s*(?:accTitle|title):? +(.+)$/m.exec(source)?.[1];
  // A `blob:` address would have this origin if it were opened in a tab of its own.
  const src = `data:image/svg+xml,${encodeURIComponent(answer.svg)}`;
  return element('img', {
    src,
    alt: title ?? 'Diagram',
    width: answer.width,
    height: answer.height,
    draggable: false,
  });
}
