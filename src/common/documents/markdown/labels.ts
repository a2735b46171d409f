import type { Node } from '@tiptap/pm/model';
import { type Link, nameOf } from '../schema.ts';
import { type Definition, type Labels, noLabels, normalizeLabel } from './tokenizer.ts';
import { isDefined } from './write-spans.ts';

export function labelsOf(blocks: readonly Node[], labels: Labels = noLabels()): Labels {
  for (const block of blocks) {
    const name = nameOf(block);
    if (name === 'definition')
      labels.references[normalizeLabel(block.attrs.label)] ??= block.attrs as Definition;
    if (name === 'footnoteDefinition') labels.footnotes.add(normalizeLabel(block.attrs.label));
    if (!block.isTextblock && name !== 'table') labelsOf(block.children, labels);
  }
  return labels;
}

export function labelNames({ references, footnotes }: Labels): string[] {
  return [...Object.keys(references), ...[...footnotes].map((label) => `^${label}`)];
}

/** Whether the definition of each reference link in a node is still there, with the same address. */
export function referencesHold(node: Node, labels: Labels): boolean {
  const links: (Link | null)[] = node.marks.map((mark) => mark.attrs as Link);
  if (nameOf(node) === 'image')
    links.push({ ...(node.attrs as Link), href: node.attrs.src }, node.attrs.link);
  return (
    links.every((link) => !link?.label || isDefined(link, labels)) &&
    node.children.every((child) => referencesHold(child, labels))
  );
}

/** Whether a text has any of the given label names in brackets. */
export function mentionsAny(text: string, names: ReadonlySet<string>): boolean {
  if (names.size === 0) return false;
  return [...text.matchAll(/\[([^[\]]+)\]/g)].some(([, label = '']) => names.has(normalizeLabel(label)));
}
