import type * as Y from 'yjs';
import { importMarkdown, type Origin } from '../../../common/documents/markdown/import.ts';
import { readBlocks } from '../../../common/documents/shared-tree.ts';
import { AetherError } from '../../../common/errors.ts';
import type { EditedBlocks } from '../../../common/operations/blocks.ts';
import type { Conflict, Side } from '../../../common/operations/document-files.ts';
import type { Call } from '../../platform/index.ts';
import { conclude } from '../blocks/editing.ts';
import { slotsFor } from '../blocks/layout.ts';
import { rewrite } from '../blocks/operations.ts';
import { parseText } from '../blocks/parsing.ts';
import { elementsOf, revisionOf } from '../blocks/reading.ts';
import { markdownOf } from '../markdown.ts';
import type { WorkspaceParts } from '../parts.ts';
import { inTurns } from '../turns.ts';
import { mergeTexts } from './merge.ts';
import { baseOf, type FileTie, NO_PROPOSAL, updateTie, upstreamOf } from './ties.ts';

/** The merge is worked out while people can type, and again if they did. */
const ATTEMPTS = 8;

export async function pull(
  parts: WorkspaceParts,
  call: Call<{ id: string; keep?: Side | undefined }>,
  tie: FileTie,
): Promise<EditedBlocks> {
  const { id, keep } = call.input;
  const upstream = await upstreamOf(parts, call.caller, tie);
  const [base, file] = [await baseOf(tie, upstream), await upstream.text()];
  if (upstream.blob === base.blob) return { items: [], revision: await parts.rooms.read(id, revisionOf) };
  // A file that was removed takes no text with it. The next commit creates it again.
  const imported = upstream.blob ? await inTurns(importMarkdown(file), call.signal) : undefined;

  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const revision = await parts.rooms.read(id, revisionOf);
    const texts = { base: base.text, document: await markdownOf(parts, call), file };
    const { merged, conflicts } = mergeTexts(texts, keep ?? 'both');
    if (imported && conflicts.length > 0 && !keep) throw bothChanged(tie, conflicts);
    const nodes = imported && (await inTurns(parseText(merged), call.signal));
    const edited = await parts.rooms.edit(call, id, async (doc, tx) => {
      if (revisionOf(doc) !== revision) return undefined;
      if (!(await updateTie(tx, tie, { blob: upstream.blob, base: file, ...NO_PROPOSAL })))
        throw new AetherError('conflict', 'Someone else has just pulled or committed.', {
          remedy: 'Try again.',
        });
      const applied = nodes ? rewrite(doc, nodes) : [];
      if (imported) {
        const origin = JSON.stringify(originFor(doc, imported));
        await tx.updateTable('documents').set({ origin }).where('id', '=', id).execute();
      }
      await parts.resources.signal(tx, id);
      return conclude(parts, call, { id, doc, tx }, applied);
    });
    if (edited) return edited;
  }
  throw new AetherError('conflict', 'The document kept changing while the file was being merged in.', {
    remedy: 'Try again when there is a pause in the typing.',
  });
}

/** The file becomes the source that exports copy from, so its blocks take the ids that they have in the document. */
function originFor(doc: Y.Doc, imported: { doc: Y.Doc; origin: Origin }): Origin {
  const slots = slotsFor(elementsOf(doc), readBlocks(imported.doc));
  const blocks = imported.origin.blocks.map((block, index) => ({
    ...block,
    id: slots[index]?.id ?? block.id,
  }));
  return { ...imported.origin, blocks };
}

function bothChanged({ path }: FileTie, conflicts: Conflict[]): AetherError {
  const places = conflicts.length === 1 ? 'one place' : `${conflicts.length} places`;
  return new AetherError(
    'conflict',
    `The document and ${path} have both changed, in ${places}. Nothing was merged.`,
    {
      remedy: "Pull again, and say whose lines to keep there: the document's, the file's or both.",
      details: { conflicts },
    },
  );
}
