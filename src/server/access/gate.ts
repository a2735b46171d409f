import { AetherError, notFound } from '../../common/errors.ts';
import {
  arrivalOf,
  type Caller,
  type Db,
  type Gate,
  type Need,
  type Platform,
  type ResourceNeed,
  type Standing,
} from '../platform/index.ts';
import { authenticate } from './accounts/credentials.ts';
import { recordAudit } from './audit.ts';
import { actionsOf, heldBy, type Viewer } from './rule.ts';

export function createGate(platform: Platform): Gate {
  const { config, store, now } = platform;

  async function authorize(caller: Caller, needs: Need[], operation: string): Promise<void> {
    for (const need of needs) {
      const refusal =
        need.kind === 'resource' ? await checkResource(store.db, caller, need) : checkRole(caller, need);
      if (!refusal) continue;
      const targetId = need.kind === 'resource' ? need.id : undefined;
      await store.transact((tx) =>
        recordAudit(tx, { actor: caller, operation, outcome: 'refused', targetId }, now()),
      );
      throw refusal;
    }
  }

  return {
    authenticate: (secret, request) =>
      authenticate(platform, secret, config.baseDomain && arrivalOf(request, config).orgSlug),
    authorize,
    async standing(caller, type, id): Promise<Standing> {
      const { locked: _, ...standing } = await standingOn(store.db, caller, { type, id });
      if (!standing.actions.includes('view')) throw notFound(type);
      return standing;
    },
    audit: (tx, record) => recordAudit(tx, record, now()),
  };
}

/** Throws if the viewer's org has no such resource. That is a mistake, not a refusal, and is not audited. */
async function standingOn(
  db: Db,
  viewer: Viewer,
  target: Pick<ResourceNeed, 'type' | 'id' | 'inTrash'>,
): Promise<Standing & { locked: string | null }> {
  const row = await db
    .selectFrom('resources')
    .select(['type', 'version', 'trashed_at', 'locked_because', heldBy(viewer).as('held')])
    .where('id', '=', target.id)
    .where('org_id', '=', viewer.orgId)
    .executeTakeFirst();
  if (!row || (target.type !== 'resource' && row.type !== target.type)) throw notFound(nameOf(target));
  const actions = actionsOf(row.held, row.type);
  if ((row.trashed_at !== null) !== Boolean(target.inTrash)) {
    throw !target.inTrash && actions.includes('view')
      ? inTrash(row.type, actions.includes('delete'))
      : notFound(nameOf(target));
  }
  const locked = actions.includes('edit') ? row.locked_because : null;
  const usable = locked === null ? actions : actions.filter((action) => action !== 'edit');
  return { type: row.type, version: row.version, actions: usable, locked };
}

function inTrash(type: string, mayRestore: boolean): AetherError {
  return new AetherError('not_found', `This ${type} is in the trash.`, {
    remedy: mayRestore ? 'Restore it to use it again.' : 'Ask its owner to restore it.',
    details: { inTrash: true, mayRestore },
  });
}

function nameOf(target: Pick<ResourceNeed, 'type' | 'inTrash'>): string {
  return target.inTrash ? `${target.type} in the trash` : target.type;
}

async function checkResource(db: Db, caller: Caller, need: ResourceNeed): Promise<AetherError | undefined> {
  const { type, actions, locked } = await standingOn(db, caller, need);
  if (!actions.includes('view')) return notFound(nameOf(need));
  if (need.anyOf.some((action) => actions.includes(action))) return undefined;
  if (locked !== null && need.anyOf.includes('edit')) return new AetherError('conflict', locked);
  return new AetherError(
    'forbidden',
    `This needs the ${need.anyOf.join(' or ')} permission on the ${type}.`,
    {
      remedy: 'Ask its owner for it.',
    },
  );
}

function checkRole(caller: Caller, need: Exclude<Need, ResourceNeed>): AetherError | undefined {
  if (need.kind === 'orgAdmin' && caller.role !== 'admin') {
    return new AetherError('forbidden', 'Only an admin of the org may do this.', { remedy: 'Ask an admin.' });
  }
  if (need.kind === 'platformAdmin' && !caller.platformAdmin) {
    return new AetherError('forbidden', 'Only the platform admin may do this.', {
      remedy: 'Ask whoever runs this server.',
    });
  }
  return undefined;
}
