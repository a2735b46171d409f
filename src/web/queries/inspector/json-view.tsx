import { type ReactElement, useState } from 'react';
import { countOf } from '../../../common/words.ts';
import { Button } from '../../ui/index.ts';
import styles from './inspector.module.css';
import type { JsonNode } from './json-tree.ts';

const CHILDREN_AT_ONCE = 100;
/** Branches start open while, between them, they show about this many lines. */
const OPEN_LINES = 300;

export function JsonView({ node, lines = OPEN_LINES }: { node: JsonNode; lines?: number }): ReactElement {
  const { key, token, children } = node;
  const [isOpen, setOpen] = useState(lines === OPEN_LINES || (children?.length ?? 0) <= lines);
  const [shown, setShown] = useState(CHILDREN_AT_ONCE);
  const label = key !== undefined && <span className={styles.key}>{key}: </span>;
  if (!children?.length) {
    return (
      <div className={styles.leaf}>
        {label}
        <span data-string={token.startsWith('"') || undefined}>
          {children ? (token === '[' ? '[]' : '{}') : token}
        </span>
      </div>
    );
  }
  return (
    <details
      open={isOpen}
      className={styles.branch}
      onToggle={(event) => event.target === event.currentTarget && setOpen(event.currentTarget.open)}
    >
      <summary>
        {label}
        {token === '[' ? `[${countOf(children.length, 'item')}]` : `{${countOf(children.length, 'field')}}`}
      </summary>
      {isOpen &&
        children
          .slice(0, shown)
          .map((child) => <JsonView key={child.index} node={child} lines={lines / children.length - 1} />)}
      {isOpen && children.length > shown && (
        <Button size="sm" variant="ghost" onClick={() => setShown(shown * 4)}>
          Show more of the other {(children.length - shown).toLocaleString('en')}
        </Button>
      )}
    </details>
  );
}
