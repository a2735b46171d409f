import type { Editor } from '@tiptap/core';
import { Redo2, Undo2 } from 'lucide-react';
import type { ReactElement } from 'react';
import { redo, undo } from 'y-prosemirror';
import { HeaderControls } from '../../shell/index.ts';
import { IconButton, Menu, MenuItem } from '../../ui/index.ts';
import styles from './controls.module.css';

/** For touch screens, which have no keys for it. */
export function UndoMenu({ editor }: { editor: Editor }): ReactElement {
  return (
    <HeaderControls>
      <Menu trigger={<IconButton icon={Undo2} label="Undo or redo" className={styles.undo} />}>
        <MenuItem icon={Undo2} onSelect={() => undo(editor.state)}>
          Undo
        </MenuItem>
        <MenuItem icon={Redo2} onSelect={() => redo(editor.state)}>
          Redo
        </MenuItem>
      </Menu>
    </HeaderControls>
  );
}
