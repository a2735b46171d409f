// Listing and starting threads, and moving them between states.
import { MAX_THREADS } from '../../common/comments/limits.ts';
import { inReadingOrder } from '../../common/comments/places.ts';
import { type Move, transitionOf } from '../../common/comments/states.ts';
import { AetherError } from '../../common/errors.ts';
import { newId } from '../../common/ids.ts';
import { commentOperations, type Thread } from '../../common/operations/comments.ts';
import type { ParsedInputOf } from '../../common/operations/contract.ts';
import { type Call, type Handler, implement, may, type Tx } from '../platform/index.ts';
import { locateCell, locatePassage } from './anchors/locate.ts';
import { saveAnchors } from './anchors/store.ts';
import { addComment, findSent } from './comments.ts';
import type { CommentParts, SettledThread } from './parts.ts';
import { nextRevision, revisionOf } from './revisions.ts';
import { hostOf, isStanding, readThread, selectThreads, threadsOf, withCell } from './thread-reading.ts';
import { textForAnyone } from './writings.ts';

const { comments } = commentOperations;

type MoveCall = Call<{ id: string; threadId: string }>;

export function threadHandlers(parts: CommentParts): Handler[] {
  const { platform, rooms } = parts;
  const { db } = platform.store;
  return [
    implement(comments.list, {
      effect: 'read',
      needs: ({ id }) => may('view', 'resource', id),
      async run({ input: { id, state, since }, caller }) {
        await hostOf(db, id);
        const revision = await revisionOf(db, id);
        const rows = await selectThreads(db, id)
          .where('revision', '>', since ?? -1)
          .execute();
        const listed = rows.filter(isStanding).filter((row) => state === undefined || row.state === state);
        const threads = await threadsOf(db, caller, listed);
        const kept = new Set(listed.map((row) => row.id));
        const removedIds =
          since === undefined ? [] : rows.map((row) => row.id).filter((each) => !kept.has(each));
        if (threads.length === 0) return { items: [], removedIds, revision };
        const items = await rooms.read(id, (doc) =>
          inReadingOrder(doc, threads).map((each) => withCell(doc, each)),
        );
        return { items, removedIds, revision };
      },
    }),
    implement(comments.get, {
      effect: 'read',
      needs: ({ id }) => may('view', 'resource', id),
      async run({ input: { id, threadId }, caller }) {
        const thread = await readThread(db, caller, id, threadId);
        return rooms.read(id, (doc) => withCell(doc, thread));
      },
    }),
    implement(comments.add, {
      effect: 'write',
      needs: ({ id }) => may('comment', 'resource', id),
      run: (call) => startThread(parts, call),
    }),
    ...(['accept', 'dismiss', 'reopen'] as const).map((move) =>
      implement(comments[move], {
        effect: 'write',
        needs: ({ id }) => may(move === 'accept' ? 'edit' : 'comment', 'resource', id),
        run: (call) => moveThread(parts, call, move),
      }),
    ),
  ];
}

/** It holds the room, which it does not change, so that no edit comes between finding the passage and storing it. */
async function startThread(
  parts: CommentParts,
  call: Call<ParsedInputOf<typeof comments.add>>,
): Promise<Thread> {
  const { platform, resources, rooms } = parts;
  const { caller } = call;
  const { id: resourceId, body, key, ...locator } = call.input;
  const { type, ownerId } = await hostOf(platform.store.db, resourceId);
  return rooms.edit(call, resourceId, async (doc, tx) => {
    const revision = await nextRevision(resources, tx, resourceId);
    const sent = await findSent(tx, resourceId, caller.userId, key);
    const id = sent?.thread_id ?? newId(platform.now());
    if (!sent) {
      await refuseTooMany(tx, resourceId, type);
      const { quote, cellId, anchors } = (type === 'document' ? locatePassage : locateCell)(doc, locator);
      await tx
        .insertInto('threads')
        .values({ id, resource_id: resourceId, state: 'open', quote, cell_id: cellId, revision })
        .execute();
      await saveAnchors(tx, resourceId, id, anchors);
      const followers = { kind: 'commented' as const, ids: [ownerId] };
      await addComment(parts, tx, caller, { resourceId, threadId: id, body, key, revision, followers });
    }
    call.audit({ threadId: id });
    return withCell(doc, await readThread(tx, caller, resourceId, id));
  });
}

async function refuseTooMany(tx: Tx, resourceId: string, type: string): Promise<void> {
  const { count } = await tx
    .selectFrom('threads')
    .select(({ fn }) => fn.countAll<number>().as('count'))
    .where('resource_id', '=', resourceId)
    .where('state', '<>', 'removed')
    .executeTakeFirstOrThrow();
  if (count >= MAX_THREADS)
    throw new AetherError('too_large', `A ${type} has at most ${MAX_THREADS} threads.`);
}

async function moveThread(parts: CommentParts, call: MoveCall, move: Move): Promise<Thread> {
  const { platform, resources, rooms } = parts;
  const { caller } = call;
  const { id: resourceId, threadId } = call.input;
  const { type } = await hostOf(platform.store.db, resourceId);
  return rooms.edit(call, resourceId, async (doc, tx) => {
    const revision = await nextRevision(resources, tx, resourceId);
    const before = await readThread(tx, caller, resourceId, threadId);
    const transition = transitionOf(before.state, move);
    if (!transition) throw alreadyMoved(before);
    if (!(await resources.get(tx, caller, resourceId)).actions.includes(transition.needs)) {
      throw new AetherError('forbidden', `This needs the ${transition.needs} permission on the ${type}.`, {
        remedy: 'Ask its owner for it.',
      });
    }
    const isOpen = transition.to === 'open';
    await tx
      .updateTable('threads')
      .set({
        state: transition.to,
        resolved_by: isOpen ? null : caller.userId,
        resolved_at: isOpen ? null : platform.now(),
        revision,
      })
      .where((where) => where.and({ id: threadId, state: before.state }))
      .returning('id')
      .executeTakeFirstOrThrow(() => alreadyMoved(before));
    const settled = { ...settledOf(before), resourceId, resourceType: type, by: caller };
    if (transition.to === 'accepted') await parts.onAccepted?.(tx, settled);
    if (before.state === 'accepted') await parts.onReopened?.(tx, settled);
    call.audit({ threadId });
    return withCell(doc, await readThread(tx, caller, resourceId, threadId));
  });
}

function alreadyMoved({ state, resolvedBy }: Thread): AetherError {
  const message = resolvedBy
    ? `${resolvedBy.name} has already ${state} this thread.`
    : 'This thread is open already.';
  return new AetherError('conflict', message, { details: { state, resolvedBy } });
}

function settledOf(thread: Thread): Omit<SettledThread, 'resourceId' | 'resourceType' | 'by'> {
  return {
    id: thread.id,
    quote: thread.quote,
    comments: thread.comments
      .filter(({ deleted }) => !deleted)
      .map((comment) => ({ author: comment.author, text: textForAnyone(comment) })),
  };
}
