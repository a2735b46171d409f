import { type AnyExtension, Editor, Extension, Mark, Node } from '@tiptap/core';
import { dropCursor } from '@tiptap/pm/dropcursor';
import { gapCursor } from '@tiptap/pm/gapcursor';
import type { NodeSpec } from '@tiptap/pm/model';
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
import { menuUndo, shortcuts } from './keys.ts';
import { linkClicks } from './links.ts';
import { isLong } from './long-documents.ts';
import { nodeViews } from './node-views.ts';
import { Opening } from './opening.ts';
import { placeholder } from './placeholder.ts';
import { openTabOfCaret } from './reveal.ts';
import { blockIds, depthLimit, tables } from './validity.ts';

export type EditorSetup = Omit<OpenDocument, 'editor'>;

/** Tiptap wants an extension for each node and mark. Their structure comes from the shared specs alone. */
function schemaExtensions(documentId: string, opening: Opening): AnyExtension[] {
  const views = nodeViews(documentId);
  const nodes = Object.entries<NodeSpec>(nodeSpecs).map(([name, { group }]) =>
    Node.create({
      name,
      group,
      topNode: name === 'doc',
      addNodeView() {
        const view = views[name as NodeName];
        return group?.startsWith('block') || name === 'frontMatter' ? opening.around(view) : (view ?? null);
      },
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
  const opening = new Opening();
  const reading = Extension.create({
    name: 'reading',
    addProseMirrorPlugins: () => [
      drawing(editable),
      opening.plugin,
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
      menuUndo(),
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
      return [clipboard(this.editor.schema, setup.resource.id)];
    },
  });
  // It is built apart from the page, which would otherwise work out the styles of every block several times over.
  const editor = new Editor({
    element: document.createElement('div'),
    editable,
    schemaSpec: { nodes: nodeSpecs, marks: markSpecs },
    extensions: [
      ...schemaExtensions(setup.resource.id, opening),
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
  element.append(editor.view.dom);
  return editor;
}
