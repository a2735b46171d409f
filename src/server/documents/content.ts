// All that needs ProseMirror or the Markdown parser, which load when the first document is used.
import type { Node } from '@tiptap/pm/model';
import * as Y from 'yjs';
import { checkUpdate } from '../../common/documents/check-update.ts';
import { exportMarkdown } from '../../common/documents/markdown/export.ts';
import { importMarkdown, type Origin } from '../../common/documents/markdown/import.ts';
import { repair } from '../../common/documents/repair.ts';
import { inTurns } from './turns.ts';

export { readBlocks } from '../../common/documents/shared-tree.ts';

export function inspect(doc: Y.Doc, transaction: Y.Transaction): void {
  checkUpdate(doc, transaction);
  repair(doc, transaction);
}

/** A new room's first state, and the origin to store beside it. */
export async function fromMarkdown(
  markdown: string,
  signal: AbortSignal,
): Promise<{ state: Uint8Array; origin: Origin }> {
  const { doc, origin } = await inTurns(importMarkdown(markdown), signal);
  return { state: Y.encodeStateAsUpdate(doc), origin };
}

export function toMarkdown(blocks: Node[], origin: Origin | undefined, signal: AbortSignal): Promise<string> {
  return inTurns(exportMarkdown(blocks, origin), signal);
}
