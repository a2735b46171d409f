import type { Editor } from '@tiptap/core';
import type { Node } from '@tiptap/pm/model';
import { useEditorState } from '@tiptap/react';
import { TableOfContents } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { nameOf } from '../../common/documents/schema.ts';
import { HeaderControls } from '../shell/index.ts';
import { IconButton, Menu, MenuItem } from '../ui/index.ts';
import { scrollerOf } from './controls/floating.tsx';
import styles from './outline.module.css';

const DEEPEST_LEVEL = 3;

/** A heading counts as current once it is this near the top of the page. */
const READING_LINE = 56;

function isListed(block: Node): boolean {
  return nameOf(block) === 'heading' && block.attrs.level <= DEEPEST_LEVEL && block.content.size > 0;
}

function elementsOf({ state, view }: Editor): (() => HTMLElement)[] {
  const elements: (() => HTMLElement)[] = [];
  state.doc.forEach((block, position) => {
    if (isListed(block)) elements.push(() => view.nodeDOM(position) as HTMLElement);
  });
  return elements;
}

function useCurrentHeading(editor: Editor): number {
  const [current, setCurrent] = useState(0);
  useEffect(() => {
    const scroller = scrollerOf(editor);
    const update = (): void => {
      const line = scroller.getBoundingClientRect().top + READING_LINE;
      const elements = elementsOf(editor);
      let [low, high] = [0, elements.length - 1];
      while (low < high) {
        const middle = Math.ceil((low + high) / 2);
        if ((elements[middle]?.().getBoundingClientRect().top ?? 0) <= line) low = middle;
        else high = middle - 1;
      }
      setCurrent(low);
    };
    scroller.addEventListener('scroll', update, { passive: true });
    return () => scroller.removeEventListener('scroll', update);
  }, [editor]);
  return current;
}

/** The headings: beside the text where there is room, and otherwise in a menu of the header. */
export function Outline({ editor }: { editor: Editor }): ReactNode {
  const headings = useEditorState({
    editor,
    selector: () => editor.state.doc.children.filter(isListed),
    equalityFn: (a, b) => a.length === b?.length && a.every((heading, index) => heading === b[index]),
  });
  const current = useCurrentHeading(editor);
  const list = useRef<HTMLElement>(null);
  useEffect(() => {
    const entry = list.current?.children[current] as HTMLElement | undefined;
    if (entry && current > 0)
      list.current?.scrollTo({ top: entry.offsetTop - list.current.clientHeight / 2 });
  }, [current]);
  if (headings.length < 2) return null;

  const topLevel = headings.reduce((top, { attrs }) => Math.min(top, attrs.level), DEEPEST_LEVEL);
  const entries = headings.map(({ attrs, textContent }, index) => ({
    key: attrs.id ?? index,
    go: () => elementsOf(editor)[index]?.().scrollIntoView(),
    label: <span style={{ paddingLeft: (attrs.level - topLevel) * 12 }}>{textContent}</span>,
  }));
  return (
    <>
      <nav ref={list} className={styles.outline} aria-label="Outline">
        {entries.map(({ key, go, label }, index) => (
          <button key={key} type="button" aria-current={index === current} onClick={go}>
            {label}
          </button>
        ))}
      </nav>
      <HeaderControls>
        <Menu
          className={styles.menu}
          trigger={<IconButton icon={TableOfContents} label="Outline" className={styles.trigger} />}
        >
          {entries.map(({ key, go, label }) => (
            <MenuItem key={key} onSelect={go}>
              {label}
            </MenuItem>
          ))}
        </Menu>
      </HeaderControls>
    </>
  );
}
