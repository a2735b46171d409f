// Changing a shared block into another by the smallest edits, so that the cursors, anchors and undo steps that
// point into what stays go on pointing there.
import { isDeepStrictEqual } from 'node:util';
import type { Node } from '@tiptap/pm/model';
import * as Y from 'yjs';
import { digestOf } from '../../../common/documents/digest.ts';
import {
  childrenOf,
  groupsOf,
  groupToShared,
  type Run,
  readNodes,
  type SharedNode,
  toRun,
} from '../../../common/documents/shared-tree.ts';
import { align, matchInOrder, type Piece } from './align.ts';

/** A word, or one other character. Scripts that put no spaces between words go by the character. */
const TOKEN = /[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{N}\p{M}]+|./gsu;

interface Step {
  insert?: string;
  delete?: number;
  retain?: number;
  attributes?: Record<string, unknown>;
}

export function pieceOf(group: Node[]): Piece {
  return {
    key: group.map(digestOf).join(),
    kind: group[0]?.type.name ?? 'text',
    text: () => group.map((node) => node.text ?? node.textBetween(0, node.content.size, ' ', ' ')).join(''),
  };
}

/** Call inside a transaction, with a node of the element's type. The element keeps its id. */
export function patchElement(element: Y.XmlElement, node: Node): void {
  patchAttributes(element, node);
  const children = childrenOf(element);
  const groups = groupsOf(node);
  const [old, next] = [children.map(readNodes).map(pieceOf), groups.map(pieceOf)];
  const { sources, moved } = align(old, next);
  const unused = new Set(children);
  let previous: SharedNode | null = null;
  for (const [index, group] of groups.entries()) {
    const source = moved.has(index) ? -1 : (sources[index] ?? -1);
    const child = children[source] ?? groupToShared(group);
    if (!unused.delete(child)) element.insertAfter(previous, [child]);
    else if (old[source]?.key !== next[index]?.key) patchChild(child, group);
    previous = child;
  }
  for (const child of unused) removeShared(child);
}

/** Yjs itself removes only by index, which costs a walk for each. */
export function removeShared(shared: SharedNode): void {
  shared.doc?.transact((transaction) => shared._item?.delete(transaction));
}

function patchChild(child: SharedNode, group: Node[]): void {
  if (child instanceof Y.XmlElement) patchElement(child, group[0] as Node);
  else patchText(child, group.map(toRun));
}

function patchAttributes(element: Y.XmlElement, { attrs, type }: Node): void {
  for (const [name, value] of Object.entries(attrs)) {
    const current = element.getAttribute(name) ?? type.spec.attrs?.[name]?.default;
    if (name === 'id' || isSame(current, value)) continue;
    if (value === null) element.removeAttribute(name);
    else element.setAttribute(name, value);
  }
}

function patchText(text: Y.XmlText, runs: Run[]): void {
  const tokensOf = (all: Run[]): string[] =>
    all
      .map((run) => run.insert)
      .join('')
      .match(TOKEN) ?? [];
  text.applyDelta(wordSteps(tokensOf(text.toDelta()), tokensOf(runs)));
  text.applyDelta(formatSteps(text.toDelta(), runs));
}

function wordSteps(old: string[], next: string[]): Step[] {
  const steps: Step[] = [];
  let [oldAt, nextAt] = [0, 0];
  for (const [index, source] of [...matchInOrder(old, next), old.length].entries()) {
    if (source === undefined) continue;
    if (source > oldAt) steps.push({ delete: old.slice(oldAt, source).join('').length });
    if (index > nextAt) steps.push({ insert: next.slice(nextAt, index).join('') });
    const [last, length] = [steps.at(-1), next[index]?.length];
    if (last?.retain && length) last.retain += length;
    else if (length) steps.push({ retain: length });
    [oldAt, nextAt] = [source + 1, index + 1];
  }
  return steps;
}

/** Both lists spell the same text. */
function formatSteps(old: Run[], next: Run[]): Step[] {
  const steps: Step[] = [];
  let [index, used] = [0, 0];
  for (const { insert, attributes: wanted = {} } of next) {
    for (let left = insert.length; left > 0; ) {
      const { insert: text, attributes: present = {} } = old[index] as Run;
      const retain = Math.min(left, text.length - used);
      const differing = Object.keys({ ...present, ...wanted }).filter(
        (name) => !isSame(present[name], wanted[name]),
      );
      steps.push({
        retain,
        attributes: Object.fromEntries(differing.map((name) => [name, wanted[name] ?? null])),
      });
      left -= retain;
      used += retain;
      if (used === text.length) [index, used] = [index + 1, 0];
    }
  }
  return steps;
}

/** ProseMirror's attributes have no prototype, and those that Yjs has decoded do. */
function isSame(one: unknown, other: unknown): boolean {
  return isDeepStrictEqual(structuredClone(one), structuredClone(other));
}
