// All that needs ProseMirror or the Markdown parser, which load when the first document is used.
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Node } from '@tiptap/pm/model';
import * as Y from 'yjs';
import { checkUpdate } from '../../common/documents/check-update.ts';
import { exportMarkdown } from '../../common/documents/markdown/export.ts';
import { importMarkdown, type Origin } from '../../common/documents/markdown/import.ts';
import { repair } from '../../common/documents/repair.ts';
import type { Steps } from '../../common/documents/steps.ts';

export { readBlocks } from '../../common/documents/shared-tree.ts';

const TURN_MS = 10;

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

/** Lets other requests in every few milliseconds, and stops if whoever asked has gone. */
async function inTurns<Result>(steps: Steps<Result>, signal: AbortSignal): Promise<Result> {
  let turnStart = performance.now();
  for (let step = steps.next(); ; step = steps.next()) {
    if (step.done) return step.value;
    if (performance.now() - turnStart < TURN_MS) continue;
    await nextTurn(undefined, { signal });
    turnStart = performance.now();
  }
}
