import { ChevronRight } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import type { Cell } from '../../../common/notebooks/cell.ts';
import { useSession } from '../session.ts';
import styles from './cell.module.css';

interface FoldProps {
  cell: Cell;
  field: 'hideSource' | 'hideOutput';
  /** Shows the part although it is hidden. */
  isNeeded: boolean;
  children: ReactNode;
}

/** A part of a cell that can be hidden. An editor opens it for everyone; anyone else for themselves. */
export function Fold({ cell, field, isNeeded, children }: FoldProps): ReactElement {
  const { mayEdit, commands } = useSession();
  const [isOpened, setOpened] = useState(false);
  if (!cell[field] || isOpened || isNeeded) return <>{children}</>;
  return (
    <button
      type="button"
      className={styles.folded}
      data-field={field}
      onClick={() => (mayEdit ? commands.update(cell.id, { [field]: false }) : setOpened(true))}
    >
      <ChevronRight size={14} />
      {field === 'hideSource' ? 'Show code' : 'Show output'}
    </button>
  );
}
