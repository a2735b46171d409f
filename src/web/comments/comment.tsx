import { Ellipsis, Link2, Pencil, Trash2 } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { allowsRewriting } from '../../common/comments/states.ts';
import type { Thread, Writing } from '../../common/operations/comments.ts';
import type { Resource } from '../../common/operations/resources.ts';
import { api, useAction, useMe } from '../api/index.ts';
import { copyText, IconButton, Menu, MenuItem, reveal, toast } from '../ui/index.ts';
import { CommentBox } from './comment-box.tsx';
import { draftOf } from './draft.ts';
import { useKept } from './kept.ts';
import styles from './threads.module.css';
import { askToDelete, Body, Byline } from './writing.tsx';

interface CommentProps {
  resource: Resource;
  thread: Thread;
  comment: Writing;
  hasMenu: boolean;
  isLinked: boolean;
}

export function Comment({ resource, thread, comment, hasMenu, isLinked }: CommentProps): ReactElement {
  const name = `edit:${comment.id}`;
  const [unsent] = useKept(name);
  const [isEditing, setEditing] = useState(false);
  const stop = (): void => setEditing(false);
  return (
    <li className={styles.comment} ref={isLinked ? reveal : undefined} data-linked={isLinked || undefined}>
      <Byline writing={comment}>
        {hasMenu && !comment.deleted && (
          <CommentMenu
            resource={resource}
            thread={thread}
            comment={comment}
            onEdit={() => setEditing(true)}
          />
        )}
      </Byline>
      {isEditing || unsent ? (
        <CommentBox
          name={name}
          resourceId={resource.id}
          label="Edit comment"
          submitLabel="Save"
          initial={draftOf(comment)}
          focusKey={isEditing || undefined}
          send={({ body }) => api.comments.edit({ id: resource.id, commentId: comment.id, body })}
          onSent={stop}
          onCancel={stop}
        />
      ) : (
        <Body writing={comment} />
      )}
    </li>
  );
}

type MenuProps = Pick<CommentProps, 'resource' | 'thread' | 'comment'> & { onEdit(): void };

function CommentMenu({ resource, thread, comment, onEdit }: MenuProps): ReactElement {
  const isMine = comment.author.id === useMe().id;
  const deleting = useAction(api.comments.delete);

  async function copyLink(): Promise<void> {
    await copyText(
      `${location.origin}${location.pathname}?panel=comments&thread=${thread.id}&comment=${comment.id}`,
    );
    toast('Link copied');
  }

  async function remove(): Promise<void> {
    if (await askToDelete('comment')) deleting.mutate({ id: resource.id, commentId: comment.id });
  }

  return (
    <Menu trigger={<IconButton size="sm" icon={Ellipsis} label="Comment actions" className={styles.more} />}>
      <MenuItem icon={Link2} onSelect={copyLink}>
        Copy link
      </MenuItem>
      {isMine && resource.actions.includes('comment') && allowsRewriting(thread.state) && (
        <>
          <MenuItem icon={Pencil} onSelect={onEdit}>
            Edit
          </MenuItem>
          <MenuItem icon={Trash2} danger onSelect={remove}>
            Delete
          </MenuItem>
        </>
      )}
    </Menu>
  );
}
