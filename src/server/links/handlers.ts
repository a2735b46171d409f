// Making, listing and revoking links, and the org's switch.
import { AetherError, notFound } from '../../common/errors.ts';
import { newId } from '../../common/ids.ts';
import { EMBED_PATH, isLinkable, type LinkableType, PAGE_PATH } from '../../common/links/paths.ts';
import type { ParsedInputOf } from '../../common/operations/contract.ts';
import { DONE } from '../../common/operations/fields.ts';
import { operations } from '../../common/operations/index.ts';
import type { Link } from '../../common/operations/links.ts';
import { peopleOf } from '../access/index.ts';
import {
  type Call,
  type Caller,
  DAY,
  digestOf,
  type Handler,
  implement,
  iso,
  MEMBER,
  may,
  newestFirst,
  newSecret,
  ORG_ADMIN,
  readPage,
  type Tx,
} from '../platform/index.ts';
import type { Parts } from './parts.ts';
import { areAllowed, type LinkRow, linkableAmong, selectLinks, standingsOf } from './records.ts';
import type { Source } from './source.ts';

const { links } = operations;
const MOST_PER_RESOURCE = 100;

export function linkHandlers(parts: Parts, sources: Record<LinkableType, Source>): Handler[] {
  const { db } = parts.platform.store;
  const find = (caller: Caller, id: string): Promise<LinkRow> =>
    selectLinks(db)
      .where((where) => where.and({ 'public_links.id': id, 'public_links.org_id': caller.orgId }))
      .executeTakeFirstOrThrow(() => notFound('link'));

  return [
    implement(links.create, {
      effect: 'write',
      needs: ({ id }) => may('share', 'resource', id),
      async run(call) {
        const id = await createLink(parts, sources, call);
        return (await describe(parts, call, [await find(call.caller, id)]))[0] as Link;
      },
    }),
    implement(links.list, {
      effect: 'read',
      needs: ({ id }) => may('view', 'resource', id),
      async run(call) {
        const rows = selectLinks(db).where('resource_id', '=', call.input.id).orderBy('public_links.id');
        return { items: await describe(parts, call, await rows.execute()) };
      },
    }),
    implement(links.listAll, {
      effect: 'read',
      needs: () => ORG_ADMIN,
      async run(call) {
        const all = selectLinks(db).where('public_links.org_id', '=', call.caller.orgId);
        const page = await readPage(all, newestFirst('public_links'), call.input);
        return { ...page, items: await describe(parts, call, page.items) };
      },
    }),
    implement(links.revoke, {
      effect: 'destroy',
      async needs({ id }, caller) {
        const link = await find(caller, id);
        const mayEndIt = caller.role === 'admin' || caller.userId === link.created_by;
        return mayEndIt ? MEMBER : may('share', 'resource', link.resource_id);
      },
      async run({ input, caller, transact, audit }) {
        const { resource_id } = await find(caller, input.id);
        audit({ targetId: resource_id, linkId: input.id });
        await transact(async (tx) => {
          await tx.deleteFrom('public_links').where('id', '=', input.id).execute();
          await parts.resources.signal(tx, resource_id);
        });
        return DONE;
      },
    }),
    implement(links.policy, {
      effect: 'read',
      needs: () => MEMBER,
      run: async ({ caller }) => ({ allowed: await areAllowed(db, caller.orgId) }),
    }),
    implement(links.setPolicy, {
      effect: 'write',
      needs: () => ORG_ADMIN,
      async run({ input, caller, transact, audit }) {
        audit({ on: input.allowed });
        const allowed = Number(input.allowed);
        await transact((tx) =>
          tx
            .insertInto('link_policies')
            .values({ org_id: caller.orgId, allowed })
            .onConflict((conflict) => conflict.column('org_id').doUpdateSet({ allowed }))
            .execute(),
        );
        return input;
      },
    }),
  ];
}

async function createLink(
  { platform, resources }: Parts,
  sources: Record<LinkableType, Source>,
  call: Call<ParsedInputOf<typeof links.create>>,
): Promise<string> {
  const { input, caller, transact, audit } = call;
  const { type } = await resources.get(platform.store.db, caller, input.id);
  if (!isLinkable(type)) throw new AetherError('invalid_input', `id: a ${type} cannot have a public link.`);
  const chart = await sources[type].prepare(call);
  const [id, token, now] = [newId(platform.now()), newSecret(), platform.now()];
  audit({ linkId: id, chart: chart?.title, expiresInDays: input.expiresInDays });
  await transact(async (tx) => {
    // Trashing takes this lock too, and so never misses a link.
    await resources.lockTree(tx, caller.orgId);
    await refuseUnlinkable(tx, caller, { resource_id: input.id, type });
    await tx
      .insertInto('public_links')
      .values({
        id,
        org_id: caller.orgId,
        resource_id: input.id,
        chart_id: chart?.id ?? null,
        chart_title: chart?.title ?? null,
        token_digest: digestOf(token),
        sealed_token: platform.secrets.seal(token, id),
        created_by: caller.userId,
        created_at: now,
        expires_at: input.expiresInDays ? now + input.expiresInDays * DAY : null,
      })
      .execute();
    await resources.signal(tx, input.id);
  });
  return id;
}

async function refuseUnlinkable(
  tx: Tx,
  caller: Caller,
  target: Pick<LinkRow, 'resource_id' | 'type'>,
): Promise<void> {
  if (caller.via) throw new AetherError('forbidden', 'Only a person can make a public link.');
  if (!(await areAllowed(tx, caller.orgId))) {
    throw new AetherError('forbidden', 'Public links are off in this org.', {
      remedy: 'An admin can allow them in Settings, under Public links.',
    });
  }
  if ((await linkableAmong(tx, { ...caller, adminMode: false }, [target])).size === 0) {
    throw new AetherError(
      'forbidden',
      `A public link needs full access to the ${target.type}, outside admin mode.`,
      {
        remedy: 'Ask its owner for that, or for a link.',
      },
    );
  }
  const others = await tx
    .selectFrom('public_links')
    .select('id')
    .where('resource_id', '=', target.resource_id)
    .execute();
  if (others.length >= MOST_PER_RESOURCE) {
    throw new AetherError(
      'too_large',
      `A ${target.type} has at most ${MOST_PER_RESOURCE} links and embeds.`,
      {
        remedy: 'Revoke some first.',
      },
    );
  }
}

/** Admin mode shows no address: whoever held one could go on reading after it ends, and unaudited. */
async function describe({ platform }: Parts, { caller, origin }: Call, rows: LinkRow[]): Promise<Link[]> {
  const { db } = platform.store;
  const personOf = await peopleOf(
    db,
    rows.map((row) => row.created_by),
  );
  const urlOf = (row: LinkRow): string =>
    `${origin}${row.chart_id === null ? PAGE_PATH : EMBED_PATH}#${platform.secrets.open(row.sealed_token, row.id)}`;
  const linkable = await linkableAmong(db, { ...caller, adminMode: false }, caller.via ? [] : rows);
  const standingOf = await standingsOf(platform, caller.orgId, rows);
  return rows.map((row) => ({
    id: row.id,
    url: linkable.has(row.resource_id) ? urlOf(row) : null,
    resource: { id: row.resource_id, type: row.type, name: row.name },
    chart: row.chart_id === null ? null : { id: row.chart_id, title: row.chart_title ?? '' },
    state: standingOf(row).state,
    createdBy: personOf(row.created_by),
    createdAt: iso(row.created_at),
    expiresAt: iso(row.expires_at),
  }));
}
