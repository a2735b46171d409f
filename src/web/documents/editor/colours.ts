import type { Node } from '@tiptap/pm/model';
import { Decoration } from '@tiptap/pm/view';
import { nameOf } from '../../../common/documents/schema.ts';
import type { Token, tokensOf } from './highlighter.ts';
import { afterPaint } from './long-documents.ts';

/** A longer block is generated, and colouring it at each keystroke would slow typing. */
const MAX_HIGHLIGHTED_LENGTH = 20_000;

/** These are drawn as what they say, and their source is plain. */
const UNCOLOURED = ['diff', 'patch', 'mermaid', 'math'];

const known = new WeakMap<Node, Token[]>();
let highlight: typeof tokensOf | undefined;
let need: 'none' | 'wanted' | 'requested' = 'none';

export function languageOf(node: Node): string {
  if (nameOf(node) === 'frontMatter') return 'yaml';
  if (nameOf(node) === 'mathBlock') return 'math';
  return /^[\w+#-]+/.exec(node.attrs.info ?? '')?.[0].toLowerCase() ?? '';
}

/** The colours of code that names its language. There are none until `loadColours` has run. */
export function colours(block: Node, start: number): Decoration[] {
  const language = block.content.size <= MAX_HIGHLIGHTED_LENGTH && languageOf(block);
  if (!language || UNCOLOURED.includes(language)) return [];
  if (need === 'none') need = 'wanted';
  if (!highlight) return [];
  const tokens = known.get(block) ?? highlight(block.textContent, language);
  known.set(block, tokens);
  return tokens.map(({ from, to, kind }) =>
    Decoration.inline(start + from, start + to, { 'data-token': kind }),
  );
}

/** Fetches the highlighter, once some block has wanted it and the text has been painted. */
export async function loadColours(onLoaded: () => void): Promise<void> {
  if (need !== 'wanted') return;
  need = 'requested';
  await afterPaint();
  // While the server is away the code stays plain, which is no cause to disturb the writer.
  highlight = (await import('./highlighter.ts').catch(() => undefined))?.tokensOf;
  onLoaded();
}
