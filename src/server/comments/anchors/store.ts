import type { Resources } from '../../access/index.ts';
import type { Tx } from '../../platform/index.ts';
import { nextRevision } from '../revisions.ts';
import { forAll } from '../writings.ts';
import type { Anchor } from './anchor.ts';
import { EditedTexts } from './edited-texts.ts';
import { rebase } from './rebase.ts';
import type { Edit } from './snapshot.ts';

const LOST = '';

export async function saveAnchors(
  tx: Tx,
  resourceId: string,
  threadId: string,
  anchors: Anchor[],
): Promise<void> {
  await tx.deleteFrom('thread_anchors').where('thread_id', '=', threadId).execute();
  if (anchors.length === 0) return;
  const rows = anchors.map((anchor, part) => ({
    thread_id: threadId,
    part,
    resource_id: resourceId,
    text_key: anchor.at?.key ?? LOST,
    anchor: JSON.stringify(anchor),
  }));
  await tx.insertInto('thread_anchors').values(rows).execute();
}

/** Rebases, in the edit's own transaction, the anchors in the texts that it touched. It reads no others. */
export async function followEdit(
  resources: Resources,
  tx: Tx,
  resourceId: string,
  { snapshots, mayRestore }: Edit,
): Promise<void> {
  const keys = snapshots.map(({ key }) => key);
  const touched = await forAll(mayRestore ? [LOST, ...keys] : keys, (some) =>
    tx
      .selectFrom('thread_anchors')
      .select(['thread_id', 'part', 'anchor'])
      .where('resource_id', '=', resourceId)
      .where('text_key', 'in', some)
      .execute(),
  );
  if (touched.length === 0) return;

  const edit = new EditedTexts(snapshots);
  const changed = new Map<string, Map<number, Anchor[]>>();
  for (const { thread_id, part, anchor: stored } of touched) {
    const anchor = JSON.parse(stored) as Anchor;
    const rebased = rebase(anchor, edit);
    if (rebased[0] !== anchor)
      changed.set(thread_id, (changed.get(thread_id) ?? new Map()).set(part, rebased));
  }
  if (changed.size === 0) return;

  const revision = await nextRevision(resources, tx, resourceId);
  for (const [threadId, parts] of changed) {
    const rows = await tx
      .selectFrom('thread_anchors')
      .selectAll()
      .where('thread_id', '=', threadId)
      .orderBy('part')
      .execute();
    const anchors = rows.flatMap((row) => parts.get(row.part) ?? (JSON.parse(row.anchor) as Anchor));
    await saveAnchors(tx, resourceId, threadId, anchors);
    await tx.updateTable('threads').set({ revision }).where('id', '=', threadId).execute();
  }
}
