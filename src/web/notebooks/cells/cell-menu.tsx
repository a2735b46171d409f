import { ArrowDown, ArrowUp, Code, Copy, CornerDownRight, Ellipsis, Trash2, Type } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Cell } from '../../../common/notebooks/cell.ts';
import { IconButton, Menu, MenuItem, MenuSeparator } from '../../ui/index.ts';
import { useSession } from '../session.ts';

export function CellMenu({ cell }: { cell: Cell }): ReactElement {
  const { commands } = useSession();
  const moveBy = (step: number): void => commands.move(cell.id, commands.indexOf(cell.id) + step);
  return (
    <Menu trigger={<IconButton size="sm" icon={Ellipsis} label="Cell actions" />}>
      {cell.kind === 'sql' && (
        <MenuItem icon={CornerDownRight} onSelect={() => commands.chain(cell)}>
          Query this result
        </MenuItem>
      )}
      <MenuItem icon={Copy} onSelect={() => commands.duplicate(cell)}>
        Duplicate
      </MenuItem>
      {cell.kind === 'sql' ? (
        <MenuItem icon={Type} shortcut="M" onSelect={() => commands.update(cell.id, { kind: 'markdown' })}>
          Turn into text
        </MenuItem>
      ) : (
        <MenuItem icon={Code} shortcut="Y" onSelect={() => commands.update(cell.id, { kind: 'sql' })}>
          Turn into SQL
        </MenuItem>
      )}
      <MenuItem icon={ArrowUp} shortcut="Mod+Shift+↑" onSelect={() => moveBy(-1)}>
        Move up
      </MenuItem>
      <MenuItem icon={ArrowDown} shortcut="Mod+Shift+↓" onSelect={() => moveBy(1)}>
        Move down
      </MenuItem>
      <MenuSeparator />
      <MenuItem icon={Trash2} shortcut="D D" danger onSelect={() => commands.remove(cell.id)}>
        Delete
      </MenuItem>
    </Menu>
  );
}
