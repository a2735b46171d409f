// An org's models in the store, and one of them made ready to be asked.
import type { Selectable } from 'kysely';
import { AetherError, notFound } from '../../common/errors.ts';
import type { ModelSettings } from '../../common/operations/models.ts';
import { nameKey } from '../access/index.ts';
import { type Db, guardedFetch, type Platform, type Tables } from '../platform/index.ts';

export type ModelRow = Selectable<Tables['models']>;

export interface Endpoint extends ModelSettings {
  id: string;
  apiKey: string;
  fetch: typeof fetch;
}

/** The default comes first. */
export function readModels(db: Db, orgId: string): Promise<ModelRow[]> {
  return db
    .selectFrom('models')
    .selectAll()
    .where('org_id', '=', orgId)
    .orderBy('preferred_at', 'desc')
    .orderBy('id')
    .execute();
}

export async function findModel(db: Db, orgId: string, idOrName: string): Promise<ModelRow> {
  const rows = await readModels(db, orgId);
  const row =
    rows.find(({ id }) => id === idOrName) ?? rows.find((each) => each.name_key === nameKey(idOrName));
  if (!row) throw notFound('model');
  return row;
}

export function settingsOf(row: ModelRow): ModelSettings {
  return JSON.parse(row.settings);
}

export function endpointOf({ secrets, guard }: Platform, row: ModelRow): Endpoint {
  return {
    ...settingsOf(row),
    id: row.id,
    apiKey: row.sealed_key ? secrets.open(row.sealed_key, row.id) : '',
    fetch: guardedFetch(guard, { platformAdmin: row.set_by_platform_admin === 1 }),
  };
}

export function refuseIfOff({ config }: Platform): void {
  if (config.agent === 'on') return;
  throw new AetherError('conflict', 'Assistants are turned off on this server.', {
    remedy: 'Whoever runs it can unset AETHER_AGENT.',
  });
}

export async function hasModel({ config }: Platform, db: Db, orgId: string): Promise<boolean> {
  return config.agent === 'on' && (await readModels(db, orgId)).length > 0;
}

/** The first of the wanted models that still exists, or else the org's default. */
export async function chooseModel(
  platform: Platform,
  orgId: string,
  wanted: (string | null | undefined)[],
): Promise<Endpoint> {
  refuseIfOff(platform);
  const rows = await readModels(platform.store.db, orgId);
  const row = wanted.flatMap((id) => rows.filter((each) => each.id === id))[0] ?? rows[0];
  if (row) return endpointOf(platform, row);
  throw new AetherError('conflict', 'The org has no model for assistants to use.', {
    remedy: 'An org admin can add one in Settings, under Models.',
  });
}
