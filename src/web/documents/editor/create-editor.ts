import { type AnyExtension, Editor, Extension, Mark, Node } from '@tiptap/core';
import { dropCursor } from '@tiptap/pm/dropcursor';
import { gapCursor } from '@tiptap/pm/gapcursor';
import type { NodeSpec } from '@tiptap/pm/model';
import { Plugin } from '@tiptap/pm/state';
import { type MarkName, markSpecs, type NodeName, nodeSpecs } from '../../../common/documents/schema.ts';
import { type OpenDocument, PLUGINS } from '../additions.ts';
import { foundWords } from '../found-words.ts';
import { clipboard } from './clipboard.ts';
import { ownRule } from './clipboard-html.ts';
import { collaboration } from './collaboration.ts';
import { drawing } from './drawing.ts';
import { MARK_HTML, NODE_HTML } from './html.ts';
import { imageFiles } from './images.ts';
import { inputRules } from './input-rules.ts';
import { shortcuts } from './keys.ts';
import { linkClicks } from './links.ts';
import { isLong } from './long-documents.ts';
import { cellView, nodeViews } from './node-views.ts';
import { placeholder } from './placeholder.ts';
import { openTabOfCaret } from './reveal.ts';
import { blockIds, depthLimit, tables } from './validity.ts';

export type EditorSetup = Omit<OpenDocument, 'editor'>;

/** Tiptap wants an extension for each node and mark. Their structure comes from the shared specs alone. */
function schemaExtensions(documentId: string): AnyExtension[] {
  const views = nodeViews(documentId);
  const nodes = Object.entries<NodeSpec>(nodeSpecs).map(([name, { group }]) =>
    Node.create({
      name,
      group,
      topNode: name === 'doc',
      addNodeView: () => views[name as NodeName] ?? null,
    }),
  );
  const marks = Object.keys(markSpecs).map((name) =>
    Mark.create({ name, keepOnSplit: ['bold', 'italic'].includes(name), exitable: name === 'code' }),
  );
  const html = Extension.create({
    name: 'html',
    extendNodeSchema({ name }) {
      const spec: NodeSpec = nodeSpecs[name as NodeName];
      const { toDOM, parseDOM = [] } = NODE_HTML[name as NodeName];
      return toDOM ? { toDOM, parseDOM: [ownRule(name, spec), ...parseDOM], tableRole: spec.tableRole } : {};
    },
    extendMarkSchema({ name }) {
      const { toDOM, parseDOM = [] } = MARK_HTML[name as MarkName];
      return { toDOM, parseDOM: [ownRule(name, markSpecs[name as MarkName]), ...parseDOM] };
    },
  });
  return [...nodes, ...marks, html];
}

export function createEditor(element: HTMLElement, setup: EditorSetup): Editor {
  const { doc, awareness, canEdit: editable } = setup.room;
  const reading = Extension.create({
    name: 'reading',
    addProseMirrorPlugins: () => [
      drawing(editable),
      new Plugin({ props: { nodeViews: { tableCell: cellView } } }),
      linkClicks(),
      foundWords(),
      placeholder(editable),
      ...PLUGINS.flatMap((make) => make(setup)),
    ],
  });
  const writing = Extension.create({
    name: 'writing',
    addInputRules() {
      return inputRules(this.editor.schema);
    },
    addKeyboardShortcuts() {
      return shortcuts(this.editor);
    },
    addProseMirrorPlugins: () => [
      imageFiles(setup.resource.id),
      openTabOfCaret(),
      blockIds(),
      depthLimit(),
      tables(),
      gapCursor(),
      dropCursor({ color: 'var(--accent)' }),
    ],
  });
  const copying = Extension.create({
    name: 'copying',
    addProseMirrorPlugins() {
      return [clipboard(this.editor.schema)];
    },
  });
  return new Editor({
    element,
    editable,
    schemaSpec: { nodes: nodeSpecs, marks: markSpecs },
    extensions: [
      ...schemaExtensions(setup.resource.id),
      collaboration(doc, awareness),
      reading,
      ...(editable ? [writing] : []),
      copying,
    ],
    enableCoreExtensions: { clipboardTextSerializer: false, delete: false },
    editorProps: {
      attributes: (state) => ({
        'aria-label': 'Document',
        'aria-multiline': 'true',
        'aria-readonly': String(!editable),
        'data-long': String(isLong(state)),
      }),
      scrollMargin: 64,
      scrollThreshold: 32,
    },
  });
}
