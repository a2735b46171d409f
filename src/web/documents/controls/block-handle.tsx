import type { Editor, EditorEvents } from '@tiptap/core';
import type { ResolvedPos } from '@tiptap/pm/model';
import { NodeSelection, TextSelection } from '@tiptap/pm/state';
import {
  ArrowDown,
  ArrowUp,
  CopyPlus,
  GripVertical,
  IndentDecrease,
  IndentIncrease,
  Trash2,
} from 'lucide-react';
import { type PointerEvent, type ReactElement, type ReactNode, useEffect, useState } from 'react';
import { nameOf } from '../../../common/documents/schema.ts';
import { Menu, MenuItem, MenuLabel, MenuSeparator } from '../../ui/index.ts';
import { hasOwnEdit } from '../editor/changes.ts';
import { movableAt, moveBy } from '../editor/moving.ts';
import { BLOCK_KINDS, TEXT } from './block-choices.ts';
import { dragBlock, placeOf } from './block-drag.ts';
import styles from './controls.module.css';
import { Floating, type Placement } from './floating.tsx';

/** Room for a list's marker, which is outside its item. */
const MARKER_WIDTH = 24;

/** The block that the pointer is over, or was last. It is forgotten once the person types. */
function usePointedBlock(editor: Editor, isHeld: boolean): Element | undefined {
  const [block, setBlock] = useState<Element>();
  useEffect(() => {
    if (isHeld) return;
    const { view } = editor;
    const point = ({ target, buttons, pointerType }: globalThis.PointerEvent): void => {
      const isGap = target === view.dom || (target as Element).matches('ul, ol');
      if (isGap || (buttons && pointerType === 'mouse')) return;
      const inside = view.state.doc.resolve(view.posAtDOM(target as Element, 0));
      const $block = movableAt(inside);
      setBlock($block && (view.nodeDOM($block.pos) as Element));
    };
    const forget = ({ transaction }: EditorEvents['transaction']): void => {
      setBlock((shown) => (hasOwnEdit([transaction]) || !shown?.isConnected ? undefined : shown));
    };
    view.dom.addEventListener('pointerover', point);
    editor.on('transaction', forget);
    return () => {
      view.dom.removeEventListener('pointerover', point);
      editor.off('transaction', forget);
    };
  }, [editor, isHeld]);
  return block;
}

/** Beside the block under the pointer. Dragging it moves the block, and clicking it opens the block's menu. */
export function BlockHandle({ editor }: { editor: Editor }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const block = usePointedBlock(editor, isOpen);
  if (!block) return null;
  const placement: Placement = ({ width, height }, visible) => {
    const { left, top } = block.getBoundingClientRect();
    const line = Number.parseFloat(getComputedStyle(block).lineHeight) || height;
    const edge = left - width - (block.tagName === 'LI' ? MARKER_WIDTH : 0);
    return { left: Math.max(visible.left, edge), top: top + (line - height) / 2 };
  };
  const press = (event: PointerEvent): void => {
    event.preventDefault();
    if (event.button === 0) dragBlock(editor, block, event.clientY, () => setOpen(!isOpen));
  };
  const trigger = (
    <button type="button" className={styles.handle} aria-label="Block actions" onPointerDown={press}>
      <GripVertical />
    </button>
  );
  return (
    <Floating editor={editor} placement={placement}>
      <Menu trigger={trigger} align="start" open={isOpen} onOpenChange={setOpen}>
        <BlockActions editor={editor} block={block} />
      </Menu>
    </Floating>
  );
}

function BlockActions({ editor, block }: { editor: Editor; block: Element }): ReactElement {
  const { view } = editor;
  const node = placeOf(editor, block)?.nodeAfter;
  const onBlock = (act: ($block: ResolvedPos, end: number) => unknown) => (): void => {
    const $block = placeOf(editor, block);
    if ($block?.nodeAfter) act($block, $block.pos + $block.nodeAfter.nodeSize);
    view.focus();
  };
  const duplicate = onBlock(({ doc, pos }, end) => {
    const tr = view.state.tr.insert(end, doc.slice(pos, end).content);
    view.dispatch(tr.setSelection(NodeSelection.create(tr.doc, end)));
  });
  const select = ({ doc, pos }: ResolvedPos, end: number): void =>
    view.dispatch(
      view.state.tr.setSelection(TextSelection.between(doc.resolve(pos + 1), doc.resolve(end - 1))),
    );
  const onItem = (command: 'sinkListItem' | 'liftListItem'): (() => void) =>
    onBlock(({ doc, pos }) => {
      view.dispatch(view.state.tr.setSelection(TextSelection.near(doc.resolve(pos + 1))));
      editor.commands[command]('listItem');
    });
  const isText = node && !node.isLeaf && !['table', 'tabs', 'footnoteDefinition'].includes(nameOf(node));
  return (
    <>
      <MenuItem
        icon={ArrowUp}
        shortcut="Mod+Shift+↑"
        onSelect={onBlock(($block) => moveBy(view, -1, $block))}
      >
        Move up
      </MenuItem>
      <MenuItem
        icon={ArrowDown}
        shortcut="Mod+Shift+↓"
        onSelect={onBlock(($block) => moveBy(view, 1, $block))}
      >
        Move down
      </MenuItem>
      {node && nameOf(node) === 'listItem' && (
        <>
          <MenuItem icon={IndentIncrease} shortcut="Tab" onSelect={onItem('sinkListItem')}>
            Nest
          </MenuItem>
          <MenuItem icon={IndentDecrease} shortcut="Shift+Tab" onSelect={onItem('liftListItem')}>
            Unnest
          </MenuItem>
        </>
      )}
      {node && !node.isLeaf && (
        <MenuItem icon={CopyPlus} onSelect={duplicate}>
          Duplicate
        </MenuItem>
      )}
      <MenuItem
        icon={Trash2}
        danger
        onSelect={onBlock(({ pos }, end) => view.dispatch(view.state.tr.deleteRange(pos, end)))}
      >
        Delete
      </MenuItem>
      {isText && <MenuSeparator />}
      {isText && <MenuLabel>Turn into</MenuLabel>}
      {isText &&
        [TEXT, ...BLOCK_KINDS].map(({ label, icon, run }) => (
          <MenuItem
            key={label}
            icon={icon}
            onSelect={onBlock(($block, end) => {
              select($block, end);
              run(editor);
            })}
          >
            {label}
          </MenuItem>
        ))}
    </>
  );
}
