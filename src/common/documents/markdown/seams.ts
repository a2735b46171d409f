import type { NodeName } from '../schema.ts';
import { nodeNameOf } from './parse.ts';
import { blockTokens } from './tokenizer.ts';

/** A block as Markdown, and the kind of block that it must be read as. */
export interface Written {
  name: NodeName;
  text: string;
}

/** Documents of schema 1 hold callouts as quotes, and all the rest as raw blocks. They are written the same. */
const PLAINER: Partial<Record<NodeName, NodeName>> = {
  callout: 'blockquote',
  mathBlock: 'rawBlock',
  question: 'rawBlock',
  evidence: 'rawBlock',
};

export function isSameKind(read: NodeName | undefined, written: NodeName): boolean {
  return read === written || (read !== undefined && PLAINER[read] === written);
}

/** The line on which each top-level block of a text starts, and its kind. */
export function outlineOf(text: string): { line: number; name: NodeName | undefined }[] {
  return blockTokens(text.replace(/\r\n?/g, '\n'))
    .filter((token) => token.level === 0 && token.nesting !== -1)
    .map((token) => ({ line: token.map?.[0] ?? 0, name: nodeNameOf(token) }));
}

/** Whether `next` is still read as a block of its own, of the right kind, when it comes after `before`. */
export function standsApart(before: string, next: Written): boolean {
  const line = before.match(/\r\n?|\n/g)?.length ?? 0;
  return outlineOf(before + next.text).some(
    (block) => block.line === line && isSameKind(block.name, next.name),
  );
}

/** Whether a block ends by itself. An unclosed fence or HTML comment takes in all that follows. */
export function isClosed(text: string): boolean {
  return standsApart(`${text}\n\n`, { name: 'paragraph', text: 'next' });
}
