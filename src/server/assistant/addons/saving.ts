import { MAX_ADDONS } from '../../../common/assistants/limits.ts';
import { AetherError, notFound } from '../../../common/errors.ts';
import { newId } from '../../../common/ids.ts';
import type { AddonKind } from '../../../common/operations/addons.ts';
import type { Call, Caller, Platform } from '../../platform/index.ts';
import { beginChange } from '../definitions/records.ts';
import type { Parts } from '../parts.ts';
import { type AddonRow, readAddons } from './records.ts';

/** With the rest of its kind's settings. */
export interface Given {
  id: string;
  name: string;
  replaces?: string | undefined;
  url?: string;
  method?: string;
  headers?: Record<string, string> | undefined;
}

export async function findAddon(
  { store }: Platform,
  { orgId }: Caller,
  { id, name, kind }: { id: string; name: string; kind?: AddonKind },
): Promise<AddonRow> {
  const row = (await readAddons(store.db, orgId, id)).find((each) => each.name === name);
  if (!row || (kind && row.kind !== kind)) throw notFound('add-on');
  return row;
}

/** Saved headers, and the platform admin's leave to reach a private network, hold only for the address that they were given for. */
export async function rowOf(
  platform: Platform,
  caller: Caller,
  kind: AddonKind,
  { id: assistantId, replaces, headers, ...settings }: Given,
): Promise<AddonRow> {
  const saved = replaces
    ? await findAddon(platform, caller, { id: assistantId, name: replaces, kind })
    : undefined;
  const before: Partial<Given> = JSON.parse(saved?.settings ?? '{}');
  const kept = before.url === settings.url && before.method === settings.method ? saved : undefined;
  if (saved?.sealed_headers && !kept && !headers) {
    throw new AetherError('invalid_input', 'headers: give them again when the address or method changes.', {
      remedy: 'To have none, give {}.',
    });
  }
  const platformAdmin = kept ? kept.set_by_platform_admin === 1 : caller.platformAdmin;
  if (settings.url && !kept)
    await platform.guard.checkHost(new URL(settings.url).hostname, { platformAdmin });
  const id = saved?.id ?? newId(platform.now());
  const sealed =
    Object.keys(headers ?? {}).length > 0 ? platform.secrets.seal(JSON.stringify(headers), id) : null;
  return {
    id,
    org_id: caller.orgId,
    assistant_id: assistantId,
    name: settings.name,
    kind,
    settings: JSON.stringify(settings),
    sealed_headers: headers ? sealed : (kept?.sealed_headers ?? null),
    set_by_platform_admin: Number(platformAdmin),
  };
}

export async function saveAddon(
  parts: Parts,
  kind: AddonKind,
  { input, caller, transact, audit }: Call<Given>,
): Promise<AddonRow> {
  audit({ assistant: input.id, name: input.name, host: input.url && new URL(input.url).host });
  const row = await rowOf(parts.platform, caller, kind, input);
  await transact(async (tx) => {
    await beginChange(parts, tx, caller.orgId, input.id);
    await tx.deleteFrom('assistant_addons').where('id', '=', row.id).execute();
    const others = await readAddons(tx, caller.orgId, input.id);
    if (others.some(({ name }) => name === row.name)) {
      throw new AetherError('conflict', `This assistant already has an add-on named ${row.name}.`, {
        remedy: 'Choose another name, or change that one.',
      });
    }
    if (others.length >= MAX_ADDONS)
      throw new AetherError('too_large', `An assistant can have ${MAX_ADDONS} add-ons.`);
    await tx.insertInto('assistant_addons').values(row).execute();
  });
  return row;
}
