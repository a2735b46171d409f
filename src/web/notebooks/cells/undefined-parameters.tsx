import { Plus } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Cell } from '../../../common/notebooks/cell.ts';
import { placeholdersOf } from '../../../common/notebooks/placeholders.ts';
import { isParameterName } from '../../../common/parameters/limits.ts';
import { parameterNameOf } from '../../../common/parameters/values.ts';
import { guessParameter } from '../../parameters/index.ts';
import { Button, useStore } from '../../ui/index.ts';
import { dialectOf, useSession } from '../session.ts';
import styles from './cell.module.css';

const MAX_OFFERS = 10;

/** Offers to define each parameter that the cell uses and the notebook lacks. */
export function UndefinedParameters({ cell }: { cell: Cell }): ReactElement | null {
  const session = useSession();
  const defined = new Set(useStore(session.parameters.shown).map(({ name }) => name));
  const used = new Map(
    placeholdersOf(cell, dialectOf(session, cell)).map((text) => [parameterNameOf(text), text]),
  );
  const missing = [...used].filter(([name]) => !defined.has(name) && isParameterName(name));
  if (missing.length === 0) return null;
  return (
    <div className={styles.offers}>
      {missing.slice(0, MAX_OFFERS).map(([name, placeholder]) => (
        <Button
          key={name}
          size="sm"
          icon={Plus}
          onClick={() => session.parameters.define(guessParameter(name, placeholder))}
        >
          Define {name}
        </Button>
      ))}
    </div>
  );
}
