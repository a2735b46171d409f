import { operations } from '../../../src/common/operations/index.ts';
import { share } from '../../support/people.ts';
import { example } from '../example.ts';

const { comments, chat } = operations;
const VIEW = ['view'];
const COMMENT = ['view', 'comment'];

/** A call on a document in which the member has started a thread and sent a message. */
function on(actions, inputOf = (_written) => ({})) {
  return async ({ admin, member }) => {
    const { id } = await admin.api.documents.create({ name: 'Plan', markdown: 'Warm the cache\n' });
    await share(admin, id, member, COMMENT);
    const thread = await member.api.comments.add({ id, quote: 'cache', body: 'Which one?' });
    const message = await member.api.chat.send({ id, body: 'Hello' });
    const written = {
      id,
      admin,
      threadId: thread.id,
      commentId: thread.comments[0].id,
      messageId: message.id,
    };
    return { input: { id, ...(await inputOf(written)) }, allowed: [{ id, actions }] };
  };
}

const ofThread = ({ threadId }) => ({ threadId });

async function ofDismissed({ id, admin, threadId }) {
  await admin.api.comments.dismiss({ id, threadId });
  return { threadId };
}

export const examples = [
  example(comments.list, on(VIEW)),
  example(comments.get, on(VIEW, ofThread)),
  example(
    comments.add,
    on(COMMENT, () => ({ quote: 'Warm', body: 'When?' })),
  ),
  example(
    comments.reply,
    on(COMMENT, ({ threadId }) => ({ threadId, body: 'This one' })),
  ),
  example(
    comments.edit,
    on(COMMENT, ({ commentId }) => ({ commentId, body: 'Which cache?' })),
  ),
  example(
    comments.delete,
    on(COMMENT, ({ commentId }) => ({ commentId })),
  ),
  example(comments.accept, on(['view', 'edit'], ofThread)),
  example(comments.dismiss, on(COMMENT, ofThread)),
  example(comments.reopen, on(COMMENT, ofDismissed)),
  example(chat.list, on(VIEW)),
  example(
    chat.send,
    on(COMMENT, () => ({ body: 'Hello again' })),
  ),
  example(
    chat.delete,
    on(COMMENT, ({ messageId }) => ({ messageId })),
  ),
  example(chat.markRead, on(VIEW)),
];
