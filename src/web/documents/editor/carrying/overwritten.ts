import * as Y from 'yjs';

/** How long a typist's own editor is given to carry their text over. */
const GRACE_MS = 5000;

/**
 * Tells of text that others had typed, unseen, in a block that was rewritten or deleted here, unless they put it
 * back. They cannot if they have left, and it is too late to tell them. Returns what stops the watching.
 */
export function watchOverwritten(doc: Y.Doc, tell: (text: string) => void): () => void {
  const deletedHere = new WeakSet<Y.Item>();
  const lost = new Map<number, string[]>();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const report = (): void => {
    const text = [...lost.values()].map((pieces) => pieces.join('')).join('\n');
    lost.clear();
    if (text.trim()) tell(text.trim());
  };
  const hear = ({ id, parent, content, deleted }: Y.Item): void => {
    if (!(content instanceof Y.ContentString && parent instanceof Y.XmlText)) return;
    const pieces = lost.get(id.client);
    if (!deleted && pieces)
      lost.set(
        id.client,
        pieces.filter((piece) => !content.str.includes(piece)),
      );
    if (!deleted || !parent._item || !deletedHere.has(parent._item)) return;
    lost.set(id.client, [...(pieces ?? []), content.str]);
    clearTimeout(timer);
    timer = setTimeout(report, GRACE_MS);
  };
  const look = (transaction: Y.Transaction): void => {
    if (transaction.local) {
      Y.iterateDeletedStructs(transaction, transaction.deleteSet, (struct) => {
        if (struct instanceof Y.Item && struct.content instanceof Y.ContentType) deletedHere.add(struct);
      });
      return;
    }
    for (const [client, end] of transaction.afterState) {
      const start = transaction.beforeState.get(client) ?? 0;
      const structs = doc.store.clients.get(client) ?? [];
      const added = start < end ? structs.slice(Y.findIndexSS(structs, start)) : [];
      for (const struct of added) if (struct instanceof Y.Item) hear(struct);
    }
  };
  doc.on('afterTransaction', look);
  return () => {
    doc.off('afterTransaction', look);
    clearTimeout(timer);
  };
}
