// The editor's top-level blocks, as decisions refer to them.
import type { Editor } from '@tiptap/core';
import type { Node } from '@tiptap/pm/model';
import { useEditorState } from '@tiptap/react';
import { type Blocks, blocksOf, type Found, findTarget } from '../../common/decisions/links.ts';
import { digestOf } from '../../common/documents/digest.ts';
import type { Decision } from '../../common/operations/decisions.ts';

const digests = new WeakMap<Node, string>();

function rememberedDigest(block: Node): string {
  const digest = digests.get(block) ?? digestOf(block);
  digests.set(block, digest);
  return digest;
}

function blocksIn({ state }: Editor): Blocks {
  return blocksOf(new Map(state.doc.children.map((block) => [block.attrs.id, block])), rememberedDigest);
}

/** For each decision, where its blocks are in the text as it is being typed. */
export function useFoundBlocks(editor: Editor, decisions: Decision[]): Found[][] {
  return useEditorState({
    editor,
    selector() {
      const blocks = blocksIn(editor);
      return decisions.map((decision) => decision.blocks.map((target) => findTarget(target, blocks)));
    },
  });
}

export function selectedBlockIds({ state: { doc, selection } }: Editor): string[] {
  const ids: string[] = [];
  if (selection.empty) return ids;
  doc.nodesBetween(selection.from, selection.to, (block, start) => {
    // A triple click selects up to the start of the next block.
    if (block.isAtom || selection.to > start + 1) ids.push(block.attrs.id);
    return false;
  });
  return ids;
}

/** The card of a question, and the top-level block that holds it. */
export function findCard(
  { state, view }: Editor,
  questionId: string,
): { dom: Element; blockId: string } | undefined {
  let position: number | undefined;
  state.doc.descendants((node, at) => {
    if (node.attrs.ref === questionId) position ??= at;
    return !node.isTextblock;
  });
  if (position === undefined) return undefined;
  const blockId = state.doc.child(state.doc.resolve(position).index(0)).attrs.id;
  return { dom: view.nodeDOM(position) as Element, blockId };
}
