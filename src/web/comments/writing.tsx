import { Link } from '@tanstack/react-router';
import { Lock } from 'lucide-react';
import { createElement, type ReactElement, type ReactNode } from 'react';
import { HIDDEN_NAME, partsOf, type Reference } from '../../common/comments/body.ts';
import type { Writing } from '../../common/operations/comments.ts';
import { useMe } from '../api/index.ts';
import { hrefOf, ResourceIcon } from '../shell/index.ts';
import { Avatar, askToConfirm, RelativeTime } from '../ui/index.ts';
import styles from './writing.module.css';

const ADDRESS = /(https?:\/\/[^\s<>]*[^\s<>.,;:!?'")\]])/;

export function askToDelete(what: 'comment' | 'message'): Promise<boolean> {
  return askToConfirm({
    title: `Delete this ${what}?`,
    description: 'This cannot be undone.',
    confirmLabel: 'Delete',
  });
}

interface BylineProps {
  writing: Writing;
  /** An assistant that wrote it for its author. */
  assistant?: { id: string; name: string } | null;
  children?: ReactNode;
}

export function Byline({
  writing: { author, via, createdAt, editedAt },
  assistant = via ? { id: via, name: via } : null,
  children,
}: BylineProps): ReactElement {
  return (
    <div className={styles.byline}>
      <Avatar person={assistant ?? author} size={20} />
      <strong>{(assistant ?? author).name}</strong>
      {assistant && <span>for {author.name}</span>}
      <RelativeTime at={createdAt} />
      {editedAt && <span>(edited)</span>}
      {children}
    </div>
  );
}

/** The text of a comment or message, with its mentions and links. */
export function Body({ writing }: { writing: Writing }): ReactElement {
  if (writing.deleted) return <p className={styles.deleted}>Deleted</p>;
  const nodes = partsOf(writing.body).flatMap((part) =>
    typeof part === 'string'
      ? part.split(ADDRESS).map(textOrAddress)
      : createElement(Named, { reference: part, writing }),
  );
  return createElement('p', { className: styles.body, dir: 'auto' }, ...nodes);
}

function textOrAddress(text: string, index: number): ReactNode {
  if (index % 2 === 0) return text;
  return (
    <a href={text} target="_blank" rel="noreferrer">
      {text}
    </a>
  );
}

function Named({
  reference: { sigil, id },
  writing,
}: {
  reference: Reference;
  writing: Writing;
}): ReactElement {
  const me = useMe();
  if (sigil === '@') {
    const member = writing.mentions.find((each) => each.id === id);
    return (
      <span className={styles.mention} data-mine={id === me.id || undefined} title={member?.email}>
        @{member?.name ?? 'unknown'}
      </span>
    );
  }
  const resource = writing.links.find((each) => each.id === id);
  return resource ? (
    <Link to={hrefOf(resource)} className={styles.link}>
      <ResourceIcon type={resource.type} />
      {resource.name}
    </Link>
  ) : (
    <span className={styles.link} title="You may not view this, or it was deleted">
      <Lock />
      {HIDDEN_NAME}
    </span>
  );
}
