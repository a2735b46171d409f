// An assistant's add-ons in the store.
import type { Selectable } from 'kysely';
import type { AddonKind, AddonSettings } from '../../../common/operations/addons.ts';
import type { Db, Platform, Tables } from '../../platform/index.ts';

export type AddonRow = Selectable<Tables['assistant_addons']>;

export interface Stored<Kind extends AddonKind> {
  row: AddonRow;
  settings: AddonSettings[Kind];
}

export function readAddons(db: Db, orgId: string, assistantId: string): Promise<AddonRow[]> {
  return db
    .selectFrom('assistant_addons')
    .selectAll()
    .where((where) => where.and({ org_id: orgId, assistant_id: assistantId }))
    .orderBy('name')
    .execute();
}

export function ofKind<Kind extends AddonKind>(rows: AddonRow[], kind: Kind): Stored<Kind>[] {
  return rows.filter((row) => row.kind === kind).map((row) => ({ row, settings: JSON.parse(row.settings) }));
}

export function headersOf({ secrets }: Platform, row: AddonRow): Record<string, string> {
  return row.sealed_headers ? JSON.parse(secrets.open(row.sealed_headers, row.id)) : {};
}
