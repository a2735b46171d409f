// A run's questions for people, which put it under Needs you.
import { AetherError, notFound } from '../../common/errors.ts';
import { operations } from '../../common/operations/index.ts';
import type { MailItem } from '../../common/operations/mail.ts';
import { shortened } from '../../common/words.ts';
import { type Handler, implement, iso, may, readPage, type Tx } from '../platform/index.ts';
import { circleOf, selfOf } from './parties.ts';
import type { Parts } from './parts.ts';
import { acknowledge, type MailRow, openQuestions, post } from './post.ts';

const SHOWN_LENGTH = 300;

/** The oldest open question is the run's reason for needing someone. */
export async function showQuestions({ runs }: Parts, tx: Tx, runId: string): Promise<void> {
  const [first] = await openQuestions(tx, runId);
  await runs.setQuestion(
    tx,
    runId,
    first ? `It asks: ${shortened(first.text.replace(/\s+/g, ' '), SHOWN_LENGTH)}` : null,
  );
}

function itemOf(row: MailRow): MailItem {
  const acknowledged = row.acknowledged_at !== null;
  return {
    id: row.id,
    kind: row.kind,
    from: row.from_name,
    to: row.to_name,
    text: row.text,
    options: JSON.parse(row.options),
    sentAt: iso(row.sent_at),
    acknowledged,
    open: row.kind === 'question' && row.to_box === null && !acknowledged,
  };
}

export function mailHandlers(parts: Parts): Handler[] {
  const { db } = parts.platform.store;
  return [
    implement(operations.mail.list, {
      effect: 'read',
      needs: ({ id }) => may('view', 'run', id),
      async run({ input }) {
        const { box } = await circleOf(db, input.id);
        const query = db
          .selectFrom('mail')
          .selectAll()
          .where((where) => where.or({ run_id: input.id, to_box: box }));
        const by = [{ column: 'position', type: 'number', of: (row: MailRow) => row.position }] as const;
        const page = await readPage(query, { by: [...by], direction: 'desc' }, input);
        return { ...page, items: page.items.map(itemOf) };
      },
    }),
    implement(operations.mail.answer, {
      effect: 'write',
      needs: ({ id }) => may('steer', 'run', id),
      run: ({ input: { id, mailId, text }, caller, transact }) =>
        transact(async (tx) => {
          await parts.resources.lockTree(tx, caller.orgId);
          const mail = tx.selectFrom('mail').selectAll().where('run_id', '=', id);
          const question = await mail
            .where('id', '=', mailId)
            .executeTakeFirstOrThrow(() => notFound('question'));
          if (!itemOf(question).open) {
            const answer = await mail.where('reply_to', '=', mailId).executeTakeFirst();
            throw new AetherError(
              'conflict',
              answer ? `${answer.from_name} answered first: ${answer.text}` : 'That is no open question.',
            );
          }
          const circle = await circleOf(tx, id);
          const letter = {
            kind: 'reply',
            from: { title: caller.name },
            to: selfOf(circle),
            text,
            replyTo: mailId,
          } as const;
          const replyId = await post(parts, tx, circle, { ...letter, once: `answer ${mailId}` });
          await acknowledge(parts, tx, [mailId], null);
          await showQuestions(parts, tx, id);
          return itemOf(await mail.where('id', '=', replyId).executeTakeFirstOrThrow());
        }),
    }),
  ];
}
