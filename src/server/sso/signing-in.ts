import { AetherError, hasCode, notFound } from '../../common/errors.ts';
import type { OutputOf } from '../../common/operations/contract.ts';
import { operations } from '../../common/operations/index.ts';
import { callerFor, NOBODY, SHARED, startSession, syncGroups } from '../access/index.ts';
import {
  type Db,
  type Handler,
  implementPublic,
  MINUTE,
  type PublicCall,
  spend,
  type Tx,
} from '../platform/index.ts';
import { enrol, linkedUserId, type Visitor } from './accounts.ts';
import { doorsOf, providersOn } from './admissions.ts';
import { type Attempt, checkReturn, depart, pathOnSite, takeAttempt } from './attempts.ts';
import { finishLink } from './identities.ts';
import { askToJoin } from './newcomers.ts';
import type { Parts } from './parts.ts';
import type { Person } from './protocol.ts';
import { protocolOf } from './protocols.ts';
import { judge, openDoors } from './verdict.ts';

const { sso, identities } = operations;
const SIGN_IN = 'sso.signIn';
const TRIPS_PER_MINUTE = 300;

type FinishCall = PublicCall<{ callback: string; secret: string }>;
type Finish = OutputOf<typeof sso.finish>;

export function signInHandlers(parts: Parts): Handler[] {
  const { platform } = parts;
  const { db } = platform.store;
  const count = (address: string): Promise<void> =>
    spend(platform.counters, {
      key: `sso:${address}`,
      most: TRIPS_PER_MINUTE,
      windowMs: MINUTE,
      of: 'sign-ins',
    });

  return [
    implementPublic(sso.options, {
      async run({ input, orgSlug }) {
        const org = await orgMeant(db, input.org, orgSlug);
        const on = (await providersOn(db, org?.id)).filter(({ realm }) => org || realm === SHARED);
        // Without a provider, a visitor has no reason to learn the org's name.
        return {
          items: on.map(({ id, name, kind }) => ({ id, name, kind })),
          org: on.length > 0 ? org : null,
        };
      },
    }),

    implementPublic(sso.start, {
      async run({ input: { providerId, returnTo, ...wanted }, origin, orgSlug, address }) {
        await count(address);
        const provider = (await providersOn(db, wanted.orgId)).find(({ id }) => id === providerId);
        if (!provider) throw notFound('provider');
        const orgId = provider.realm === SHARED ? wanted.orgId : provider.realm;
        const intent = {
          ...wanted,
          orgId,
          returnTo: pathOnSite(returnTo),
          isAtOrgHost: orgSlug !== undefined,
        };
        return depart(platform, provider, origin, intent).catch((error: unknown) =>
          auditFailure(parts, { ...intent, provider }, { address, error }),
        );
      },
    }),

    implementPublic(sso.finish, {
      async run(call) {
        await count(call.address);
        return finish(parts, call);
      },
    }),
  ];
}

/** The one whose host this is, or the one named, or else the server's only one. */
async function orgMeant(
  db: Db,
  id: string | undefined,
  slug: string | undefined,
): Promise<{ id: string; name: string } | null> {
  const all = db.selectFrom('orgs').select(['id', 'name']);
  if (slug !== undefined) return (await all.where('slug', '=', slug).executeTakeFirst()) ?? null;
  const named = id && (await all.where('id', '=', id).executeTakeFirst());
  if (named) return named;
  const [only = null, second] = await all.limit(2).execute();
  return second ? null : only;
}

async function finish(parts: Parts, call: FinishCall): Promise<Finish> {
  const { platform } = parts;
  const { callback, secret } = call.input;
  const back = URL.parse(callback, 'http://site.invalid');
  if (!back) throw new AetherError('invalid_input', 'callback: must be a path and a query.');
  const state = back.searchParams.get('state') ?? '';
  const attempt = await takeAttempt(platform, state);
  const { provider, link, returnTo } = attempt;
  let person: Person | undefined;
  try {
    checkReturn(attempt, { path: back.pathname, secret }, platform.now());
    const doors = await openDoors(platform.store.db, provider, attempt.orgId);
    person = await (await protocolOf(platform, provider.kind)).identify({
      ...attempt,
      state,
      verifier: secret,
      query: back.searchParams,
      peer: call.peer,
      orgIds: doors.map(({ org }) => org.id),
      domains: doors.flatMap(({ domains }) => domains),
      wantsGroups: doors.some((door) => door.syncGroups),
    });
    if (!link) return await signIn(parts, call, { provider, person, claim: attempt.claim }, attempt);
    await finishLink(parts, { provider, person }, link);
    return { outcome: 'linked', returnTo };
  } catch (error) {
    return auditFailure(parts, attempt, { address: call.address, error, person });
  }
}

async function signIn(parts: Parts, call: FinishCall, visitor: Visitor, attempt: Attempt): Promise<Finish> {
  const { platform } = parts;
  const { provider } = visitor;
  const first = await judge(platform.store.db, visitor, attempt, platform.now());
  if (first.outcome === 'waiting') await askToJoin(parts, visitor, first.org.id);
  if (first.outcome !== 'signed_in') return first;

  await startSession(platform, call, SIGN_IN, async (tx) => {
    const verdict = await judge(tx, visitor, attempt, platform.now());
    if (verdict.outcome !== 'signed_in')
      throw new AetherError('conflict', 'Your access changed while you signed in.', { remedy: 'Try again.' });
    const { account, org } = verdict;
    const userId = await enrol(platform, tx, visitor, { account, orgId: org.id });
    const actor = { userId, orgId: org.id, adminMode: false };
    const note = (operation: string): Promise<void> =>
      parts.gate.audit(tx, { actor, operation, outcome: 'done', details: { provider: provider.name } });
    if (account?.isContested) await note('sso.takeOverAccount');
    if (!account?.orgIds.includes(org.id)) await note('sso.join');

    await followGroups(parts, tx, visitor, userId);
    return { userId, orgId: org.id, boundToOrg: provider.realm !== SHARED, provider: provider.name };
  });
  return { outcome: 'signed_in', returnTo: attempt.returnTo };
}

/** In each of the member's orgs that asks for it, since a sign-in through a shared provider can switch to them. */
async function followGroups(
  { platform, gate }: Parts,
  tx: Tx,
  { provider, person }: Visitor,
  userId: string,
): Promise<void> {
  for (const door of await doorsOf(tx, provider.id)) {
    const actor = door.syncGroups && (await callerFor(tx, { userId, orgId: door.org.id }));
    if (!actor) continue;
    if (person.groups)
      await syncGroups(platform, tx, actor, { providerId: provider.id, names: person.groups });
    else {
      const cause = `${provider.name} sent no whole list in the claim ${provider.groups_claim}, so no group changed.`;
      await gate.audit(tx, { actor, operation: 'sso.syncGroups', outcome: 'failed', details: { cause } });
    }
  }
}

/** Then throws the error. Where no org was named, each that has the provider on hears of it, but not of whom. */
async function auditFailure(
  { platform, gate }: Parts,
  { provider, orgId, link }: Pick<Attempt, 'provider' | 'orgId' | 'link'>,
  { address, error, person }: { address: string; error: unknown; person?: Person | undefined },
): Promise<never> {
  const code = error instanceof AetherError ? error.code : 'internal';
  const outcome = hasCode(error, 'forbidden', 'cross_origin', 'link_expired', 'conflict')
    ? 'refused'
    : 'failed';
  const cause = error instanceof AetherError ? error.message : undefined;
  const details = {
    provider: provider.name,
    error: code,
    ...(orgId && { as: person?.label, cause, address }),
  };
  const operation = link ? identities.link.name : SIGN_IN;
  await platform.store.transact(async (tx) => {
    const knownId = link?.userId ?? (person && (await linkedUserId(tx, { provider, person })));
    for (const id of orgId ? [orgId] : (await doorsOf(tx, provider.id)).map(({ org }) => org.id)) {
      const member = knownId && (await callerFor(tx, { userId: knownId, orgId: id }));
      const actor = member || { userId: NOBODY, orgId: id, adminMode: false };
      await gate.audit(tx, { actor, operation, outcome, details });
    }
  });
  throw error;
}
