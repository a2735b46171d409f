// A document as it reads to someone who is not in its room: the editor's own drawing, without its controls.
import { Editor, Extension, type JSONContent, type NodeViewRenderer } from '@tiptap/core';
import { type ReactElement, type ReactNode, useEffectEvent, useLayoutEffect, useRef, useState } from 'react';
import { createPortal } from 'react-dom';
import { markSpecs, nodeSpecs } from '../../common/documents/schema.ts';
import { cx } from '../ui/index.ts';
import code from './code.module.css';
import containers from './containers.module.css';
import { drawing } from './editor/drawing.ts';
import { element, ofKind } from './editor/elements.ts';
import type { ImageAddress } from './editor/images.ts';
import { linkClicks } from './editor/links.ts';
import { isLong } from './editor/long-documents.ts';
import { type NodeViews, nodeViews } from './editor/node-views.ts';
import { Opening } from './editor/opening.ts';
import { placeholder } from './editor/placeholder.ts';
import { schemaExtensions } from './editor/schema-extensions.ts';
import figures from './figures/figures.module.css';
import { Outline } from './outline.tsx';
import prose from './prose.module.css';
import styles from './sheet.module.css';
import { hasOwnTitle } from './title.tsx';

interface ReaderProps {
  name: string;
  blocks: JSONContent[];
  imageAddress: ImageAddress;
  /** What is drawn in the card of a record. */
  card(id: string): ReactNode;
}

export function Reader({ name, blocks, imageAddress, card }: ReaderProps): ReactElement {
  const frame = useRef<HTMLDivElement>(null);
  const [editor, setEditor] = useState<Editor>();
  const [slots, setSlots] = useState<{ key: number; id: string; dom: HTMLElement }[]>([]);
  const create = useEffectEvent((content: JSONContent[]): Editor => {
    let count = 0;
    const cardView: NodeViewRenderer = ({ node }) => {
      const slot = { key: count++, id: node.attrs.ref, dom: ofKind('evidence', element('div')) };
      setSlots((all) => [...all, slot]);
      const destroy = (): void => setSlots((all) => all.filter((other) => other !== slot));
      return { dom: slot.dom, stopEvent: () => true, ignoreMutation: () => true, destroy };
    };
    return createReader(content, nodeViews(imageAddress, cardView));
  });
  useLayoutEffect(() => {
    const made = create(blocks);
    frame.current?.append(made.view.dom);
    setEditor(made);
    return () => made.destroy();
  }, [blocks]);

  const open = editor?.isDestroyed ? undefined : editor;
  return (
    <div className={styles.scroller} data-scroller>
      <div className={styles.layout}>
        <article className={styles.sheet}>
          {open && !hasOwnTitle(open) && <p className={styles.title}>{name}</p>}
          <div ref={frame} className={cx(prose.prose, code.code, figures.figures, containers.containers)} />
          <div className={styles.end} />
          {slots.map(({ key, id, dom }) => createPortal(card(id), dom, key))}
        </article>
        {open && <Outline editor={open} />}
      </div>
    </div>
  );
}

function createReader(content: JSONContent[], views: NodeViews): Editor {
  const opening = new Opening();
  const reading = Extension.create({
    name: 'reading',
    addProseMirrorPlugins: () => [drawing(false), opening.plugin, linkClicks(), placeholder(false)],
  });
  return new Editor({
    element: document.createElement('div'),
    editable: false,
    content: { type: 'doc', content },
    schemaSpec: { nodes: nodeSpecs, marks: markSpecs },
    extensions: [...schemaExtensions(views, opening), reading],
    editorProps: {
      attributes: (state) => ({
        'aria-label': 'Document',
        'aria-multiline': 'true',
        'aria-readonly': 'true',
        'data-long': String(isLong(state)),
      }),
    },
  });
}
