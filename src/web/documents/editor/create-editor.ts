import { Editor, Extension } from '@tiptap/core';
import { dropCursor } from '@tiptap/pm/dropcursor';
import { gapCursor } from '@tiptap/pm/gapcursor';
import { markSpecs, nodeSpecs } from '../../../common/documents/schema.ts';
import { api } from '../../api/index.ts';
import { type OpenDocument, PLUGINS } from '../additions.ts';
import { foundWords } from '../found-words.ts';
import { clipboard } from './clipboard.ts';
import { collaboration } from './collaboration.ts';
import { drawing } from './drawing.ts';
import { imageFiles } from './images.ts';
import { inputRules } from './input-rules.ts';
import { menuUndo, shortcuts } from './keys.ts';
import { linkClicks } from './links.ts';
import { isLong } from './long-documents.ts';
import { nodeViews } from './node-views.ts';
import { Opening } from './opening.ts';
import { placeholder } from './placeholder.ts';
import { recordView } from './records.tsx';
import { openTabOfCaret } from './reveal.ts';
import { schemaExtensions } from './schema-extensions.ts';
import { blockIds, depthLimit, tables } from './validity.ts';

export type EditorSetup = Omit<OpenDocument, 'editor'>;

export function createEditor(element: HTMLElement, setup: EditorSetup): Editor {
  const { doc, awareness, canEdit: editable } = setup.room;
  const opening = new Opening();
  const imageAddress = (name: string): string =>
    api.attachments.download.url({ id: setup.resource.id, name });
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
      ...schemaExtensions(nodeViews(imageAddress, recordView), opening),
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
