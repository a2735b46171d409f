import * as Y from 'yjs';
import { newBlockId, schema } from './schema.ts';
import { addedItems, childrenOf, contentOf, isAddedBy, toShared } from './shared-tree.ts';

/**
 * Mends what merging two valid edits can leave: a list whose items were all deleted, a row that lacks a column
 * added meanwhile, two blocks with one id, a document with no block. It never removes text, and does nothing
 * for an edit that changed only text.
 */
export function repair(doc: Y.Doc, transaction: Y.Transaction): void {
  const root = contentOf(doc);
  const tables = new Set<Y.XmlElement>();
  const changed = [...transaction.changed];
  const added = [...addedItems(doc, transaction)].map(
    ({ content }) => content instanceof Y.ContentType && content.type,
  );
  let blocksChanged = changed.some(([shared, keys]) => (shared as unknown) === root || keys.has('id'));
  for (const shared of [...changed.map(([type]) => type), ...added]) {
    if (!(shared instanceof Y.XmlElement)) continue;
    if (shared.nodeName === 'table') tables.add(shared);
    if (shared.nodeName === 'tableRow') tables.add(shared.parent as Y.XmlElement);
    if (mendIfEmpty(shared)) blocksChanged = true;
  }
  for (const table of tables) padRows(table);
  if (root.length === 0) root.insert(0, [emptyParagraph()]);
  if (blocksChanged) giveUniqueIds(root, transaction);
}

function emptyParagraph(): Y.XmlElement {
  return toShared(schema.nodes.paragraph.create());
}

/** Removes a container that has lost all its children, and so on upwards. Says whether it had. */
function mendIfEmpty(element: Y.XmlElement): boolean {
  const mayBeEmpty = schema.nodes[element.nodeName]?.contentMatch.validEnd;
  if (element.length > 0 || mayBeEmpty || element._item?.deleted) return false;
  if (element.nodeName === 'tableCell') {
    element.insert(0, [emptyParagraph()]);
    return true;
  }
  const parent = element.parent as Y.XmlFragment;
  parent.delete(childrenOf(parent).indexOf(element));
  if (parent instanceof Y.XmlElement) mendIfEmpty(parent);
  return true;
}

function padRows(table: Y.XmlElement): void {
  const rows = childrenOf(table) as Y.XmlElement[];
  const width = rows.reduce((widest, row) => Math.max(widest, row.length), 0);
  const emptyCell = schema.nodes.tableCell.create(null, schema.nodes.paragraph.create());
  for (const row of rows) {
    if (row.length < width) row.push(Array.from({ length: width - row.length }, () => toShared(emptyCell)));
  }
}

/** Of two blocks with one id, the one that was there before this transaction keeps it. */
function giveUniqueIds(root: Y.XmlFragment, transaction: Y.Transaction): void {
  const holders = new Map<string, Y.XmlElement>();
  for (const block of childrenOf(root) as Y.XmlElement[]) {
    const id = block.getAttribute('id');
    const holder = id ? holders.get(id) : undefined;
    if (!id || (holder && !isAddedBy(transaction, holder))) {
      block.setAttribute('id', newBlockId());
    } else {
      holder?.setAttribute('id', newBlockId());
      holders.set(id, block);
    }
  }
}
