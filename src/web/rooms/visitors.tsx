import { type ReactElement, useEffect, useState } from 'react';
import type { Awareness } from 'y-protocols/awareness';
import type { Visitor } from '../../common/rooms/frames.ts';
import { visitorsOf } from '../../common/rooms/presence.ts';
import { useMe } from '../api/index.ts';
import { Avatar, Tooltip } from '../ui/index.ts';
import styles from './room.module.css';

const MOST_SHOWN = 4;

/** The other people who have this open. */
export function Visitors({ awareness }: { awareness: Awareness }): ReactElement | null {
  const me = useMe();
  const [visitors, setVisitors] = useState<Visitor[]>([]);
  useEffect(() => {
    const idsOf = (list: Visitor[]): string => list.map((visitor) => visitor.id).join();
    const update = (): void => {
      const present = visitorsOf(awareness).filter((visitor) => visitor.id !== me.id);
      setVisitors((shown) => (idsOf(shown) === idsOf(present) ? shown : present));
    };
    update();
    awareness.on('change', update);
    return () => awareness.off('change', update);
  }, [awareness, me.id]);

  if (visitors.length === 0) return null;
  return (
    <Tooltip label={`Also here: ${visitors.map((visitor) => visitor.name).join(', ')}`}>
      <ul className={styles.visitors} aria-label="Also here">
        {visitors.slice(0, MOST_SHOWN).map((visitor) => (
          <li key={visitor.id}>
            <Avatar person={visitor} size={24} labelled />
          </li>
        ))}
        {visitors.length > MOST_SHOWN && <li className={styles.more}>+{visitors.length - MOST_SHOWN}</li>}
      </ul>
    </Tooltip>
  );
}
