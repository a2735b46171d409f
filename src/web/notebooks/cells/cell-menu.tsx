import {
  AlignLeft,
  ArrowDown,
  ArrowUp,
  Braces,
  Code,
  Copy,
  CornerDownRight,
  Ellipsis,
  Eye,
  EyeOff,
  Trash2,
  Type,
} from 'lucide-react';
import type { ReactElement } from 'react';
import type { Cell } from '../../../common/notebooks/cell.ts';
import { IconButton, Menu, MenuItem, MenuSeparator } from '../../ui/index.ts';
import { formatCell } from '../format-cell.ts';
import { useSession } from '../session.ts';

const KINDS = [
  { kind: 'sql', label: 'SQL', icon: Code, shortcut: 'Y' },
  { kind: 'markdown', label: 'text', icon: Type, shortcut: 'M' },
  { kind: 'javascript', label: 'JavaScript', icon: Braces, shortcut: undefined },
] as const;

export function CellMenu({ cell }: { cell: Cell }): ReactElement {
  const { commands } = useSession();
  const moveBy = (step: number): void => commands.move(cell.id, commands.indexOf(cell.id) + step);
  return (
    <Menu trigger={<IconButton size="sm" icon={Ellipsis} label="Cell actions" />}>
      {cell.kind !== 'markdown' && <CodeItems cell={cell} />}
      <MenuItem icon={Copy} onSelect={() => commands.duplicate(cell)}>
        Duplicate
      </MenuItem>
      {KINDS.filter(({ kind }) => kind !== cell.kind).map(({ kind, label, icon, shortcut }) => (
        <MenuItem
          key={kind}
          icon={icon}
          shortcut={shortcut}
          onSelect={() => commands.update(cell.id, { kind })}
        >
          Turn into {label}
        </MenuItem>
      ))}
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

function CodeItems({ cell }: { cell: Cell }): ReactElement {
  const session = useSession();
  const { commands } = session;
  const { hideSource, hideOutput } = cell;
  return (
    <>
      <MenuItem icon={CornerDownRight} onSelect={() => commands.chain(cell)}>
        Query this result
      </MenuItem>
      {cell.kind === 'sql' && (
        <MenuItem icon={AlignLeft} shortcut="Mod+Shift+F" onSelect={() => formatCell(session, cell)}>
          Format
        </MenuItem>
      )}
      <MenuItem
        icon={hideSource ? Eye : EyeOff}
        shortcut="H"
        onSelect={() => commands.update(cell.id, { hideSource: !hideSource })}
      >
        {hideSource ? 'Show code' : 'Hide code'}
      </MenuItem>
      <MenuItem
        icon={hideOutput ? Eye : EyeOff}
        shortcut="O"
        onSelect={() => commands.update(cell.id, { hideOutput: !hideOutput })}
      >
        {hideOutput ? 'Show output' : 'Hide output'}
      </MenuItem>
      <MenuSeparator />
    </>
  );
}
