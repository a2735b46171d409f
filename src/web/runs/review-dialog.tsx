import { type ReactElement, useRef } from 'react';
import { newId } from '../../common/ids.ts';
import type { LineComment } from '../../common/operations/run-changes.ts';
import type { Run } from '../../common/operations/runs.ts';
import type { Diff } from '../../common/runs/diff.ts';
import { describeLines, MAX_COMMENT_LENGTH, MAX_QUOTE_LENGTH } from '../../common/runs/review.ts';
import { isLive } from '../../common/runs/states.ts';
import { api, useAction } from '../api/index.ts';
import { Field, FormDialog, Textarea, toast, useStore } from '../ui/index.ts';
import { DeleteDraft } from './line-comments.tsx';
import styles from './review.module.css';
import { locate } from './review-anchors.ts';
import { type Draft, hasText, type ReviewDrafts } from './review-drafts.ts';

interface Props {
  run: Run;
  diff: Diff;
  drafts: ReviewDrafts;
  onClose(): void;
}

export function ReviewDialog({ run, diff, drafts, onClose }: Props): ReactElement {
  const { summary, drafts: all } = useStore(drafts.review);
  const items = all.filter(hasText).map((draft) => ({ draft, comment: commentOf(draft, diff) }));
  const last = useRef({ content: '', key: '' });
  const send = useAction(api.runs.review, {
    inlineError: true,
    invalidates: [],
    onSuccess() {
      drafts.remove(items.map(({ draft }) => draft.id));
      drafts.change({ summary: '' });
      toast('Review sent to the agent');
      onClose();
    },
  });
  const submit = (): void => {
    const review = { summary: summary.trim() || undefined, comments: items.map(({ comment }) => comment) };
    // Trying again after a lost answer must not send the same review twice.
    const content = JSON.stringify(review);
    if (content !== last.current.content) last.current = { content, key: newId() };
    send.mutate({ id: run.id, ...review, idempotencyKey: last.current.key });
  };
  return (
    <FormDialog
      title="Send review"
      description={`The agent gets this as one message${isLive(run.state) ? '' : ', which resumes the run'}.`}
      submitLabel="Send to agent"
      onClose={onClose}
      onSubmit={submit}
      disabled={items.length === 0}
      pending={send.isPending}
      error={send.error}
    >
      <Field label="Summary" hint="Optional. It goes before the comments.">
        <Textarea
          autoFocus
          rows={2}
          maxLength={MAX_COMMENT_LENGTH}
          value={summary}
          onChange={(event) => drafts.change({ summary: event.target.value })}
        />
      </Field>
      <ul className={styles.list} aria-label="Comments">
        {items.map(({ draft, comment }) => (
          <li key={draft.id}>
            <div className={styles.cardHeader}>
              <span>
                <code>{comment.path}</code>, {describeLines(comment)}
              </span>
              <DeleteDraft draft={draft} drafts={drafts} />
            </div>
            <p>{comment.text}</p>
          </li>
        ))}
      </ul>
    </FormDialog>
  );
}

function commentOf(draft: Draft, { files }: Diff): LineComment {
  const { path, text } = draft;
  const file = files.find((file) => file.path === path);
  const { side, line, endLine } = locate(file, draft) ?? draft;
  const quote = draft.quote.join('\n').replaceAll('\0', '').slice(0, MAX_QUOTE_LENGTH);
  return { path, side, line, endLine, quote: quote.replace(/\p{Surrogate}$/u, ''), text };
}
