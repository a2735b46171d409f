import type { Attrs, Mark, Node } from '@tiptap/pm/model';
import { toBase64 } from 'lib0/buffer';
import { digest } from 'lib0/hash/sha256';

/**
 * A hash of what a block says. Digests are stored, so they leave out ids and default values, which lets the
 * schema gain attributes. They also leave out the address of a reference link, which its definition says.
 */
export function digestOf(block: Node): string {
  const bytes = new TextEncoder().encode(JSON.stringify(describe(block)));
  return toBase64(digest(bytes).subarray(0, 15));
}

function describe(node: Node): unknown[] {
  if (node.isText) return [node.text, ...node.marks.map((mark) => [mark.type.name, attributesOf(mark)])];
  const parts: unknown[] = [node.type.name, attributesOf(node)];
  for (const child of node.children) parts.push(describe(child));
  return parts;
}

/** Most nodes state none, and a large document has hundreds of thousands, so this makes nothing that it drops. */
function attributesOf({ type, attrs }: Node | Mark): unknown[] {
  const stated = type.name === 'definition' ? attrs : withoutDefinedTarget(attrs);
  const entries: [string, unknown][] = [];
  for (const name in stated) {
    const value = stated[name];
    if (name !== 'id' && value !== type.spec.attrs?.[name]?.default)
      entries.push([name, name === 'link' ? withoutDefinedTarget(value) : value]);
  }
  return entries.length > 1 ? entries.sort(([a], [b]) => (a < b ? -1 : 1)) : entries;
}

function withoutDefinedTarget(attrs: Attrs): Attrs {
  if (!attrs.label) return attrs;
  const { href: _href, src: _src, title: _title, ...rest } = attrs;
  return rest;
}
