import * as Y from 'yjs';
import { type Labels, normalizeLabel } from '../../../common/documents/markdown/tokenizer.ts';
import type { Link } from '../../../common/documents/schema.ts';
import { childrenOf, type Run, type SharedNode } from '../../../common/documents/shared-tree.ts';

/** A reference link holds a copy of its definition's address. This renews the copies that are out of date. */
export function relink(shared: SharedNode, labels: Labels): void {
  if (shared instanceof Y.XmlText) {
    let at = 0;
    for (const { insert, attributes } of shared.toDelta() as Run[]) {
      const link = renewed(attributes?.link as Link | undefined, labels);
      if (link) shared.format(at, insert.length, { link });
      at += insert.length;
    }
  } else if (shared.nodeName === 'image') {
    relinkImage(shared as Y.XmlElement<Record<string, string | object | null>>, labels);
  } else {
    for (const child of childrenOf(shared)) relink(child, labels);
  }
}

function relinkImage(image: Y.XmlElement<Record<string, string | object | null>>, labels: Labels): void {
  const { src, title, label, link } = image.getAttributes();
  const source = renewed({ href: src, title, label } as Link, labels);
  const around = renewed(link as Link | undefined, labels);
  if (around) image.setAttribute('link', around);
  if (!source) return;
  image.setAttribute('src', source.href);
  image.setAttribute('title', source.title);
}

function renewed(link: Link | undefined, { references }: Labels): Link | undefined {
  const definition = link?.label ? references[normalizeLabel(link.label)] : undefined;
  if (!link || !definition) return undefined;
  const { href, title } = definition;
  return href === link.href && title === (link.title ?? null) ? undefined : { ...link, href, title };
}
