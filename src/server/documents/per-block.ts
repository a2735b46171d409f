import type * as Y from 'yjs';

/** Remembers what `work` says of a block until something in that block changes. */
export function perBlock<Value>(work: (block: Y.XmlElement) => Value): (block: Y.XmlElement) => Value {
  const values = new WeakMap<object, Value>();
  const watched = new WeakSet<Y.Doc>();
  const forget = ({ changedParentTypes }: Y.Transaction): void => {
    for (const changed of changedParentTypes.keys()) values.delete(changed);
  };
  return (block) => {
    const doc = block.doc as Y.Doc;
    // Changes are heard of when their transaction ends, so until then nothing remembered can be trusted.
    if (doc._transaction) return work(block);
    if (!watched.has(doc)) doc.on('afterTransaction', forget);
    watched.add(doc);
    if (!values.has(block)) values.set(block, work(block));
    return values.get(block) as Value;
  };
}
