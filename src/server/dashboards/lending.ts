// As whom a plan runs: the viewer if they may, and else the publisher, for those who may view with data.
import { AetherError, hasCode } from '../../common/errors.ts';
import { callerFor, holdsAll } from '../access/index.ts';
import type { Caller } from '../platform/index.ts';
import type { Parts } from './parts.ts';
import { connectorsOf, type Runnable, rightsFor } from './plans.ts';

export interface Audience {
  dashboardId: string;
  orgId: string;
  /** Null for a visitor of a public link. */
  viewer: Caller | null;
  /** That link, whose queries are kept off members' workers. */
  publicLinkId?: string;
  /** Null for a draft, which is never lent. */
  publisherId: string | null;
}

export interface Actor {
  caller: Caller;
  isLent: boolean;
}

export async function actorFor(parts: Parts, audience: Audience, plan: Runnable): Promise<Actor> {
  const { db } = parts.platform.store;
  const { dashboardId, viewer, publisherId } = audience;
  if (viewer && (await holdsAll(db, viewer, rightsFor(plan, dashboardId))))
    return { caller: viewer, isLent: false };
  const mayBorrow = !viewer || (await holdsAll(db, viewer, [{ id: dashboardId, action: 'view_with_data' }]));
  if (mayBorrow && publisherId) return lenderFor(parts, audience, plan);
  throw new AetherError('forbidden', 'You have no access to this data, or it is gone.', {
    remedy: publisherId
      ? 'Ask for “Can view with data” on this dashboard, or for access to its connector, notebook or table.'
      : 'Ask for access to its connector, notebook or table, or choose another.',
  });
}

export async function lenderFor(parts: Parts, audience: Audience, plan: Runnable): Promise<Actor> {
  const lender = await lenderIfAble(parts, audience, plan);
  if (typeof lender !== 'string') return lender;
  throw new AetherError('forbidden', lender, {
    remedy: audience.viewer
      ? 'Ask for access to the data, or for someone who has it to publish the dashboard.'
      : undefined,
  });
}

/** Or else why not. */
export async function lenderIfAble(
  { platform, queries }: Parts,
  { dashboardId, orgId, viewer, publisherId, publicLinkId }: Audience,
  plan: Runnable,
): Promise<Actor | string> {
  const { db } = platform.store;
  const publisher = publisherId && (await callerFor(db, { userId: publisherId, orgId }));
  if (!publisher || !(await holdsAll(db, publisher, rightsFor(plan, dashboardId))))
    return "The dashboard's publisher has no access to this data.";
  if (await queries.arePersonal(connectorsOf([plan])))
    return 'This data is read with each person’s own database user, which is never lent.';
  const via = { name: `a dashboard, for ${viewer?.email ?? 'a public link'}` };
  return { caller: { ...publisher, via, publicLinkId, sharedOnly: true }, isLent: true };
}

/** A database's message can quote the SQL, or name its host. */
export function asToldToBorrowers(error: unknown): unknown {
  if (!hasCode(error, 'query_failed', 'connection_failed', 'address_refused', 'not_found', 'unavailable'))
    return error;
  return new AetherError(error.code === 'unavailable' ? error.code : 'query_failed', 'The query failed.', {
    remedy: "The dashboard's publisher can see why.",
  });
}
