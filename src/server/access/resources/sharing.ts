import { sql } from 'kysely';
import { type Action, shareableActions, withImplied } from '../../../common/access/actions.ts';
import { AetherError, notFound } from '../../../common/errors.ts';
import { operations } from '../../../common/operations/index.ts';
import type { Resource, SharingChange, Subject } from '../../../common/operations/resources.ts';
import { type Call, type Handler, implement, may, type Platform, type Tx } from '../../platform/index.ts';
import { recheckAccess } from '../recheck.ts';
import { actionsOf, bitsOf, PRECEDENCE } from '../rule.ts';
import { gainedActions, type Holders, holdersOf, refuseOverreach, without } from './holders.ts';
import type { Resources } from './resources.ts';
import { describeSharing, subjectsOf } from './sharing-state.ts';
import { lockTree } from './tree.ts';

type ChangeCall = Call<{ id: string; changes: SharingChange[] }>;

interface Outcome {
  resource: Resource;
  before: Holders;
  after: Holders;
  /** The changes, each with the subject that it names and that subject's members. */
  applied: { subject: Subject; memberIds: Set<string>; actions: Action[] | null }[];
}

export function sharingHandlers(platform: Platform, resources: Resources): Handler[] {
  const { store } = platform;
  const { sharing } = operations;

  async function applyChanges(tx: Tx, { input, caller }: ChangeCall): Promise<Outcome> {
    await lockTree(store, tx, caller.orgId);
    const resource = await resources.get(tx, caller, input.id);
    const before = await holdersOf(tx, resource);
    const subjects = await subjectsOf(tx, caller.orgId, before);
    const applied: Outcome['applied'] = [];
    for (const change of input.changes) {
      const actions = change.actions && withImplied(resource.type, change.actions);
      const named = subjects.get(change.subjectId);
      if (!named) throw notFound('member or group');
      checkEntry(resource, named.subject, actions ?? []);
      const replaced = await replaceEntry(tx, resource, named.subject, actions);
      refuseOverreach(caller, resource, without(actions ?? [], replaced));
      applied.push({ ...named, actions });
    }
    const after = await holdersOf(tx, resource);
    refuseOverreach(caller, resource, gainedActions(before, after));
    return { resource, before, after, applied };
  }

  return [
    implement(sharing.get, {
      effect: 'read',
      needs: ({ id }) => may('view', 'resource', id),
      async run({ input, caller }) {
        const resource = await resources.get(store.db, caller, input.id);
        return describeSharing(store.db, caller, resource, await holdersOf(store.db, resource));
      },
    }),

    implement(sharing.preview, {
      effect: 'read',
      needs: ({ id }) => may('share', 'resource', id),
      // The change is really made and then undone, so a preview cannot disagree with the rule.
      run: (call) =>
        store.transact(async (tx) => {
          await sql`savepoint preview`.execute(tx);
          const { resource, before, after } = await applyChanges(tx, call);
          const state = await describeSharing(tx, call.caller, resource, after);
          await sql`rollback to savepoint preview`.execute(tx);
          const narrowed = [...before]
            .map(([id, { member, actions }]) => ({
              member,
              before: actions,
              after: after.get(id)?.actions ?? [],
            }))
            .filter((change) => without(change.before, change.after).length > 0);
          return { ...state, narrowed };
        }),
    }),

    implement(sharing.update, {
      effect: 'write',
      needs: ({ id }) => may('share', 'resource', id),
      run: (call) =>
        call.transact(async (tx) => {
          const outcome = await applyChanges(tx, call);
          const { resource, after, applied } = outcome;
          call.audit({
            changes: applied.map(({ subject, actions }) => ({ subject: subject.name, actions })),
          });
          await resources.runSharedHooks(tx, {
            resourceId: resource.id,
            by: call.caller,
            memberIds: newlyNamed(outcome),
          });
          await resources.signal(tx, resource.id);
          recheckAccess(platform, tx, call.caller.orgId);
          return describeSharing(tx, call.caller, resource, after);
        }),
    }),
  ];
}

function checkEntry({ owner, type }: Resource, subject: Subject, actions: Action[]): void {
  const foreign = without(actions, shareableActions(type));
  if (subject.id === owner.id) {
    throw new AetherError('invalid_input', `${subject.name} owns this ${type}, and always has every action.`);
  }
  if (foreign.length > 0) {
    throw new AetherError(
      'invalid_input',
      `actions: a ${type} has no ${foreign.join(' or ')} action to share.`,
      {
        remedy: `Choose from ${shareableActions(type).join(', ')}.`,
      },
    );
  }
  if (actions.length > 0 && !actions.includes('view')) {
    throw new AetherError('invalid_input', 'actions: every other action needs view as well.');
  }
}

/** Returns the actions of the entry that was there. */
async function replaceEntry(
  tx: Tx,
  resource: Resource,
  subject: Subject,
  actions: Action[] | null,
): Promise<Action[]> {
  const key = { resource_id: resource.id, subject_id: subject.id };
  const replaced = await tx
    .deleteFrom('grants')
    .where((where) => where.and(key))
    .returning('actions')
    .executeTakeFirst();
  if (actions) {
    await tx
      .insertInto('grants')
      .values({ ...key, precedence: PRECEDENCE[subject.kind], actions: bitsOf(actions) })
      .execute();
  }
  return actionsOf(replaced?.actions ?? 0, resource.type);
}

/** Who gained by being named, themselves or through a group. Sharing with Everyone names nobody. */
function newlyNamed({ before, after, applied }: Outcome): string[] {
  const named = applied
    .filter(({ subject }) => subject.kind !== 'everyone')
    .flatMap(({ memberIds }) => [...memberIds]);
  return [...new Set(named)].filter(
    (id) => without(after.get(id)?.actions ?? [], before.get(id)?.actions).length > 0,
  );
}
