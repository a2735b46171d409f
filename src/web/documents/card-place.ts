import type { OpenDocument } from './additions.ts';

/** Where the server should put a card that is asked for at the caret, once it has the block that the caret is in. */
export async function placeAtCaret({
  editor,
  room,
}: OpenDocument): Promise<{ after?: string; before?: string }> {
  await room.whenSaved();
  const { doc, selection } = editor.state;
  const block = doc.maybeChild(selection.$from.index(0));
  const id: string | undefined = block?.attrs.id ?? undefined;
  return block?.isTextblock && block.content.size === 0 ? { before: id } : { after: id };
}
