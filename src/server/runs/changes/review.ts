// Comments on lines, as the one message that an agent reads.
import type { LineComment } from '../../../common/operations/run-changes.ts';
import { describeLines } from '../../../common/runs/review.ts';

export function reviewText({ summary, comments }: { summary?: string; comments: LineComment[] }): string {
  const count = comments.length === 1 ? 'this comment' : `these ${comments.length} comments`;
  const opening = `Please address ${count} on your changes. Lines may have moved since they were quoted.`;
  return [opening, summary?.trim(), ...comments.map(commentText)].filter(Boolean).join('\n\n');
}

function commentText(comment: LineComment, index: number): string {
  const { path, side, quote, text } = comment;
  const place = `${path}, ${describeLines(comment)}${side === 'old' ? ' before your changes' : ''}`;
  const quoted = quote ? quote.split('\n').map((line) => `> ${line}`) : [];
  return [`${index + 1}. ${place}:`, ...quoted, '', text.trim()].join('\n');
}
