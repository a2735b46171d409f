// Edits to a draft, and its publishing. Neither takes in, or writes over, work of another's that was not seen.
import type { Definition } from '../../common/dashboards/definition.ts';
import { AetherError } from '../../common/errors.ts';
import { peopleOf } from '../access/index.ts';
import { type Call, type Db, digestOf, type Tx } from '../platform/index.ts';
import { type Change, changesBetween } from './changes.ts';
import { EMPTY, refuseCircles } from './content.ts';
import type { Parts } from './parts.ts';
import { PlanMaker, type Plans } from './plans.ts';
import {
  asText,
  type Draft,
  definitionOf,
  lockDashboard,
  type Published,
  readStored,
  type Stamp,
  type Stored,
} from './records.ts';
import { dropOutdatedSnapshots } from './snapshots.ts';

export type PublishedHook = (tx: Tx, id: string) => Promise<void>;

interface Edit {
  id: string;
  /** The revision that the editor saw. */
  revision?: number | undefined;
  /** Whether moving a widget that somebody else has just moved is an overwriting. Being pushed aside is not. */
  moves?(widgetId: string): boolean;
  change(stored: Stored): Definition;
}

export function stamped(draft: Draft, definition: Definition, userId: string): Draft {
  const revision = draft.revision + 1;
  const stamps = changesBetween(draft, definition).map(({ key }) => [key, { revision, userId }]);
  return {
    ...definitionOf(definition),
    revision,
    stamps: { ...draft.stamps, ...Object.fromEntries(stamps) },
  };
}

export async function editDraft(
  parts: Parts,
  call: Call,
  { id, revision, moves, change }: Edit,
): Promise<void> {
  const { userId } = call.caller;
  await call.transact(async (tx) => {
    await lockDashboard(parts, tx, id);
    const stored = await readStored(tx, id);
    const definition = change(stored);
    const changes = changesBetween(stored.draft, definition).filter(
      ({ isPlace, widgetId = '' }) => !isPlace || moves?.(widgetId),
    );
    const isUnseen = (stamp: Stamp): boolean =>
      revision === undefined ? isOthersDraft(stamp, stored, userId) : stamp.revision > revision;
    await refuseUnseen(tx, stored.draft, changes, isUnseen);
    const draft = asText(stamped(stored.draft, definition, userId));
    await tx.updateTable('dashboards').set({ draft }).where('id', '=', id).execute();
    await parts.resources.touch(tx, id);
  });
}

function isOthersDraft(stamp: Stamp, { published }: Stored, userId: string): boolean {
  return stamp.userId !== userId && stamp.revision > (published?.revision ?? 0);
}

async function refuseUnseen(
  db: Db,
  draft: Draft,
  changes: Change[],
  isUnseen: (stamp: Stamp) => boolean,
): Promise<void> {
  for (const { key, label, widgetId } of changes) {
    const stamp = draft.stamps[key];
    if (!stamp || !isUnseen(stamp)) continue;
    const { name } = (await peopleOf(db, [stamp.userId]))(stamp.userId);
    throw new AetherError('conflict', `${name} has changed ${label} in the draft, so nothing was done.`, {
      remedy: 'Look at the draft as it is now, then try again from there.',
      details: { revision: draft.revision, widgetId },
    });
  }
}

export function fingerprintOf({ revision }: Draft, plans: Plans): string {
  return digestOf(JSON.stringify([revision, plans])).slice(0, 32);
}

export async function publish(
  parts: Parts,
  call: Call<{ id: string; fingerprint?: string | undefined }>,
  hooks: PublishedHook[],
): Promise<void> {
  const { store, now } = parts.platform;
  const { caller, input } = call;
  const { id } = input;
  const stored = await readStored(store.db, id);
  const { draft } = stored;
  const plans = await new PlanMaker(parts, caller, stored.published).all(draft);
  refuseCircles(draft.variables, plans.options);
  if (input.fingerprint === undefined) {
    const changes = changesBetween(stored.published ?? EMPTY, draft);
    await refuseUnseen(store.db, draft, changes, (stamp) => isOthersDraft(stamp, stored, caller.userId));
  } else if (input.fingerprint !== fingerprintOf(draft, plans)) throw changedSince();

  const revision = draft.revision + 1;
  const published: Published = {
    ...definitionOf(draft),
    revision,
    plans,
    publisherId: caller.userId,
    publishedAt: now(),
  };
  await call.transact(async (tx) => {
    await lockDashboard(parts, tx, id);
    if ((await readStored(tx, id)).draft.revision !== draft.revision) throw changedSince();
    await tx
      .updateTable('dashboards')
      .set({ draft: asText({ ...draft, revision }), published: asText(published) })
      .where('id', '=', id)
      .execute();
    await dropOutdatedSnapshots(parts, tx, id, published);
    for (const hook of hooks) await hook(tx, id);
    await parts.resources.touch(tx, id);
  });
}

function changedSince(): AetherError {
  return new AetherError('conflict', 'The draft, or a cell that it shows, has changed since you saw it.', {
    remedy: 'Look at it as it is now, then publish again.',
  });
}
