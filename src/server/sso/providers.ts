// An org's providers and the platform's are kept alike, each in its realm.
import { AetherError, notFound } from '../../common/errors.ts';
import { newId } from '../../common/ids.ts';
import { DONE } from '../../common/operations/fields.ts';
import { operations } from '../../common/operations/index.ts';
import type { NewProvider, Provider, ProviderChange } from '../../common/operations/sso.ts';
import { nameKey, SHARED } from '../access/index.ts';
import {
  type Call,
  type Caller,
  type Db,
  type Handler,
  implement,
  isDuplicate,
  ORG_ADMIN,
  PLATFORM_ADMIN,
  type Platform,
} from '../platform/index.ts';
import { admissionOf, changeAdmission, doorsOf } from './admissions.ts';
import { redirectUriOf } from './attempts.ts';
import { protocolOf } from './protocols.ts';
import { endSignIns, undoGroupSync } from './retiring.ts';
import type { ProviderRow } from './tables.ts';

const { sso, 'shared-sso': sharedSso } = operations;

export function providerHandlers(platform: Platform): Handler[] {
  const { db } = platform.store;
  const realms = [
    { verbs: sso, need: ORG_ADMIN, realmOf: (caller: Caller) => caller.orgId },
    { verbs: sharedSso, need: PLATFORM_ADMIN, realmOf: () => SHARED },
  ];
  return [
    ...realms.flatMap(({ verbs, need, realmOf }) => [
      implement(verbs.create, {
        effect: 'write',
        needs: () => need,
        run: (call) => create(platform, call, realmOf(call.caller)),
      }),
      implement(verbs.update, {
        effect: 'write',
        needs: () => need,
        run: (call) => update(platform, call, realmOf(call.caller)),
      }),
      implement(verbs.delete, {
        effect: 'destroy',
        needs: () => need,
        run: ({ input, caller, transact, audit }) =>
          transact(async (tx) => {
            const row = await find(tx, [realmOf(caller)], input.provider);
            const { id, name } = row;
            audit({ targetId: id, name });
            for (const { org } of await doorsOf(tx, id))
              await endSignIns(platform, tx, row, { ...caller, orgId: org.id });
            await undoGroupSync(platform, tx, id);
            await tx.deleteFrom('sso_providers').where('id', '=', id).execute();
            return DONE;
          }),
      }),
    ]),

    implement(sso.list, {
      effect: 'read',
      needs: () => ORG_ADMIN,
      async run({ caller: { orgId }, origin }) {
        const rows = await inRealms(db, [orgId, SHARED]);
        const items = rows.map(async (row) => ({
          ...providerOf(row),
          ...(await admissionOf(db, row, orgId)),
        }));
        return { items: await Promise.all(items), redirectUri: redirectUriOf(platform, origin, orgId) };
      },
    }),

    implement(sharedSso.list, {
      effect: 'read',
      needs: () => PLATFORM_ADMIN,
      async run({ origin }) {
        const rows = await inRealms(db, [SHARED]);
        const items = rows.map(async (row) => ({
          ...providerOf(row),
          orgs: (await doorsOf(db, row.id)).length,
        }));
        return { items: await Promise.all(items), redirectUri: redirectUriOf(platform, origin, SHARED) };
      },
    }),

    implement(sso.admit, {
      effect: 'write',
      needs: () => ORG_ADMIN,
      run: ({ input: { provider, ...change }, caller, transact, audit }) =>
        transact(async (tx) => {
          const { orgId } = caller;
          await platform.store.lock(tx, `sso-admissions:${orgId}`);
          const row = await find(tx, [orgId, SHARED], provider);
          audit({ targetId: row.id, name: row.name, ...change });
          if (change.enabled === false && (await admissionOf(tx, row, orgId)).enabled)
            await endSignIns(platform, tx, row, caller);
          return { ...providerOf(row), ...(await changeAdmission(tx, row, orgId, change)) };
        }),
    }),
  ];
}

function providerOf(row: ProviderRow): Provider {
  const { id, name, kind, issuer, scopes, client_id: clientId, groups_claim: groupsClaim } = row;
  return { id, name, kind, shared: row.realm === SHARED, issuer, clientId, scopes, groupsClaim };
}

function inRealms(db: Db, realms: string[]): Promise<ProviderRow[]> {
  return db
    .selectFrom('sso_providers')
    .selectAll()
    .where('realm', 'in', realms)
    .orderBy('name_key')
    .execute();
}

async function find(db: Db, realms: string[], nameOrId: string): Promise<ProviderRow> {
  const rows = await inRealms(db, realms);
  const [found, other] = rows.filter((row) => row.id === nameOrId || row.name_key === nameKey(nameOrId));
  if (!found) throw notFound('provider');
  if (!other) return found;
  throw new AetherError('conflict', `Two providers are called ${found.name}.`, { remedy: 'Give its id.' });
}

async function create(platform: Platform, call: Call<NewProvider>, realm: string): Promise<Provider> {
  const { input, caller } = call;
  const id = newId(platform.now());
  call.audit({ targetId: id, name: input.name, kind: input.kind, issuer: input.issuer });
  if (input.kind === 'tailscale' && realm !== SHARED)
    throw new AetherError('forbidden', 'Tailscale can only be a shared provider.', {
      remedy: 'Ask the platform admin to add it.',
    });
  const protocol = await protocolOf(platform, input.kind);
  const row: ProviderRow = {
    id,
    realm,
    kind: input.kind,
    name: input.name,
    name_key: nameKey(input.name),
    issuer: await protocol.issuerOf(input, caller),
    client_id: input.clientId ?? '',
    sealed_secret: platform.secrets.seal(input.clientSecret ?? '', id),
    scopes: input.scopes ?? '',
    groups_claim: input.groupsClaim ?? 'groups',
    by_platform_admin: Number(caller.platformAdmin),
  };
  await call.transact(async (tx) => {
    await tx.insertInto('sso_providers').values(row).execute().catch(refuseNamesake);
    if (realm !== SHARED) await changeAdmission(tx, row, realm, { enabled: true });
  });
  return providerOf(row);
}

/** The issuer stays, because identities hang on it and the stored secret must go to no other. */
function update({ secrets }: Platform, call: Call<ProviderChange>, realm: string): Promise<Provider> {
  const { provider, ...change } = call.input;
  return call.transact(async (tx) => {
    const old = await find(tx, [realm], provider);
    const name = change.name ?? old.name;
    call.audit({ targetId: old.id, name, changed: Object.keys(change) });
    const row = await tx
      .updateTable('sso_providers')
      .set({
        name,
        name_key: nameKey(name),
        client_id: change.clientId,
        sealed_secret: change.clientSecret && secrets.seal(change.clientSecret, old.id),
        scopes: change.scopes,
        groups_claim: change.groupsClaim,
      })
      .where('id', '=', old.id)
      .returningAll()
      .executeTakeFirstOrThrow(() => notFound('provider'))
      .catch(refuseNamesake);
    return providerOf(row);
  });
}

function refuseNamesake(error: unknown): never {
  if (!isDuplicate(error)) throw error;
  throw new AetherError('conflict', 'Another provider has that name.', { remedy: 'Choose another.' });
}
