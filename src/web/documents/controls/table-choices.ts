import type { Command } from '@tiptap/pm/state';
import { deleteTable } from '@tiptap/pm/tables';
import {
  ArrowDown,
  ArrowLeft,
  ArrowRight,
  ArrowUp,
  BetweenHorizontalEnd,
  BetweenHorizontalStart,
  BetweenVerticalEnd,
  BetweenVerticalStart,
  type LucideIcon,
  TextAlignCenter,
  TextAlignEnd,
  TextAlignStart,
  Trash2,
} from 'lucide-react';
import { run } from '../editor/blocks.ts';
import { type Axis, alignColumn, deleteLine, insertLine, moveLine } from '../editor/table-commands.ts';
import type { Choice } from './block-choices.ts';

function choice(label: string, icon: LucideIcon, command: Command): Choice {
  return {
    label,
    icon,
    danger: icon === Trash2,
    run(editor) {
      run(editor, command);
      editor.view.focus();
    },
  };
}

const removeTable = choice('Delete table', Trash2, deleteTable);

/** In groups, as the menus of a row and a column show them. */
export const TABLE_CHOICES: Record<Axis, Choice[][]> = {
  row: [
    [
      choice('Insert row below', BetweenHorizontalEnd, insertLine('row', 'after')),
      choice('Insert row above', BetweenHorizontalStart, insertLine('row', 'before')),
    ],
    [
      choice('Move row up', ArrowUp, moveLine('row', -1)),
      choice('Move row down', ArrowDown, moveLine('row', 1)),
    ],
    [choice('Delete row', Trash2, deleteLine('row')), removeTable],
  ],
  column: [
    [
      choice('Insert column right', BetweenVerticalEnd, insertLine('column', 'after')),
      choice('Insert column left', BetweenVerticalStart, insertLine('column', 'before')),
    ],
    [
      choice('Move column left', ArrowLeft, moveLine('column', -1)),
      choice('Move column right', ArrowRight, moveLine('column', 1)),
    ],
    [
      choice('Align left', TextAlignStart, alignColumn(null)),
      choice('Align centre', TextAlignCenter, alignColumn('center')),
      choice('Align right', TextAlignEnd, alignColumn('right')),
    ],
    [choice('Delete column', Trash2, deleteLine('column')), removeTable],
  ],
};
