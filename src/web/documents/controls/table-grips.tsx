import type { Editor } from '@tiptap/core';
import { isInTable, selectionCell } from '@tiptap/pm/tables';
import { useEditorState } from '@tiptap/react';
import { Ellipsis, EllipsisVertical } from 'lucide-react';
import { Fragment, type ReactElement, type ReactNode } from 'react';
import { Menu, MenuItem, MenuSeparator } from '../../ui/index.ts';
import type { Axis } from '../editor/table-commands.ts';
import styles from './controls.module.css';
import { Floating, type Placement } from './floating.tsx';
import { TABLE_CHOICES } from './table-choices.ts';

/** A handle on the row and one on the column that the caret is in. */
export function TableGrips({ editor }: { editor: Editor }): ReactNode {
  const inTable = useEditorState({ editor, selector: () => isInTable(editor.state) && !isUntouched(editor) });
  return (
    inTable && (['row', 'column'] as const).map((axis) => <Grip key={axis} editor={editor} axis={axis} />)
  );
}

/** A document that starts with a table has its selection there before anyone has clicked. */
function isUntouched(editor: Editor): boolean {
  return !editor.isFocused && editor.state.selection.from <= 4 && !document.querySelector('[role="menu"]');
}

function Grip({ editor, axis }: { editor: Editor; axis: Axis }): ReactElement {
  const placement: Placement = ({ width, height }, visible) => {
    const element = isInTable(editor.state)
      ? (editor.view.nodeDOM(selectionCell(editor.state).pos) as HTMLElement)
      : null;
    const frame = element?.closest('[data-kind="table"]')?.getBoundingClientRect();
    if (!element || !frame) return { left: 0, top: 0 };
    const cell = element.getBoundingClientRect();
    if (axis === 'row') return { left: frame.left - width / 2, top: cell.top + (cell.height - height) / 2 };
    const middle = Math.max(frame.left, Math.min(cell.left + (cell.width - width) / 2, frame.right - width));
    return { left: middle, top: Math.min(Math.max(frame.top - height / 2, visible.top), cell.bottom) };
  };
  const Icon = axis === 'row' ? EllipsisVertical : Ellipsis;
  const trigger = (
    <button
      type="button"
      className={styles.grip}
      aria-label={axis === 'row' ? 'Row actions' : 'Column actions'}
    >
      <Icon size={14} />
    </button>
  );
  return (
    <Floating editor={editor} placement={placement} data-axis={axis}>
      <Menu trigger={trigger} align="start">
        {TABLE_CHOICES[axis].map((group) => (
          <Fragment key={group[0]?.label}>
            <MenuSeparator />
            {group.map(({ label, icon, danger, run }) => (
              <MenuItem key={label} icon={icon} danger={danger} onSelect={() => run(editor)}>
                {label}
              </MenuItem>
            ))}
          </Fragment>
        ))}
      </Menu>
    </Floating>
  );
}
