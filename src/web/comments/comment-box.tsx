import type { ReactElement } from 'react';
import { newId } from '../../common/ids.ts';
import { api, useAction } from '../api/index.ts';
import { ErrorCallout } from '../ui/index.ts';
import { Composer, type ComposerProps } from './composer.tsx';
import { bodyOf, type Draft, NO_DRAFT } from './draft.ts';
import { useKept } from './kept.ts';

/** Its key changes with its text, so a retry adds nothing and a changed text is never taken for one. */
type KeyedDraft = Draft & { key: string };

interface CommentBoxProps<Answer>
  extends Pick<ComposerProps, 'resourceId' | 'label' | 'submitLabel' | 'focusKey' | 'onCancel'> {
  /** What the unsent text is kept under. */
  name: string;
  initial?: Draft;
  send(comment: { body: string; key: string }): Promise<Answer>;
  onSent?(answer: Answer): void;
}

/** A composer whose text is kept in this browser until the server has it, or it is cancelled. */
export function CommentBox<Answer>(props: CommentBoxProps<Answer>): ReactElement {
  const { name, initial = NO_DRAFT, send, onSent, onCancel, ...rest } = props;
  const [kept, keeper] = useKept<KeyedDraft>(name);
  const draft = kept ?? initial;
  const sending = useAction(() => send({ body: bodyOf(draft), key: kept?.key ?? newId() }), {
    inlineError: true,
    invalidates: [api.comments.list],
    onSuccess(answer) {
      keeper.set(null);
      onSent?.(answer);
    },
  });
  const cancel = (): void => {
    keeper.set(null);
    onCancel?.();
  };
  return (
    <>
      <Composer
        {...rest}
        draft={draft}
        isSending={sending.isPending}
        onChange={(next) => keeper.set(next.text || initial.text ? { ...next, key: newId() } : null)}
        onSubmit={() => sending.mutate()}
        onCancel={onCancel && cancel}
      />
      {sending.error && <ErrorCallout error={sending.error} />}
    </>
  );
}
