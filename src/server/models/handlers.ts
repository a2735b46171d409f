import { AetherError } from '../../common/errors.ts';
import { newId } from '../../common/ids.ts';
import { DONE } from '../../common/operations/fields.ts';
import { operations } from '../../common/operations/index.ts';
import type { GivenModel, Model, ModelSettings } from '../../common/operations/models.ts';
import { nameKey } from '../access/index.ts';
import {
  type Call,
  type Caller,
  type Handler,
  implement,
  isDuplicate,
  MEMBER,
  ORG_ADMIN,
  type Platform,
} from '../platform/index.ts';
import { endpointOf, findModel, type ModelRow, readModels, refuseIfOff, settingsOf } from './records.ts';

const OPENAI = 'https://api.openai.com/v1';
const OWN_ADDRESSES = {
  anthropic: 'https://api.anthropic.com/v1',
  openai: OPENAI,
  'openai-responses': OPENAI,
};

const DEFAULTS = {
  name: 'Model',
  contextTokens: 128_000,
  inputPrice: 0,
  outputPrice: 0,
  cachedPrice: 0,
  efforts: [],
  images: true,
};

export function modelHandlers(platform: Platform): Handler[] {
  const { models } = operations;
  const { db } = platform.store;
  const needs = (): typeof ORG_ADMIN => ORG_ADMIN;
  return [
    implement(models.list, {
      effect: 'read',
      needs: () => MEMBER,
      async run({ caller }) {
        const enabled = platform.config.agent === 'on';
        return { items: enabled ? await listModels(platform, caller) : [], enabled };
      },
    }),
    implement(models.create, { effect: 'write', needs, run: (call) => save(platform, call, call.input) }),
    implement(models.update, {
      effect: 'write',
      needs,
      async run(call) {
        const { id, ...changes } = call.input;
        return save(platform, call, changes, await findModel(db, call.caller.orgId, id));
      },
    }),
    implement(models.delete, {
      effect: 'destroy',
      needs,
      run: ({ input, caller, transact, audit }) =>
        transact(async (tx) => {
          const row = await findModel(tx, caller.orgId, input.id);
          await tx.deleteFrom('models').where('id', '=', row.id).execute();
          audit({ targetId: row.id, name: settingsOf(row).name });
          return DONE;
        }),
    }),
    implement(models.test, {
      effect: 'read',
      needs,
      async run({ input: { id, ...changes }, caller, signal }) {
        const saved = id === undefined ? undefined : await findModel(db, caller.orgId, id);
        const endpoint = endpointOf(platform, rowOf(platform, caller, changes, saved));
        return (await import('./trial.ts')).tryModel(endpoint, signal);
      },
    }),
  ];
}

async function listModels({ store }: Platform, caller: Caller): Promise<Model[]> {
  return (await readModels(store.db, caller.orgId)).map((row, index) => {
    const settings = settingsOf(row);
    const baseUrl = caller.role === 'admin' ? settings.baseUrl : null;
    return { id: row.id, ...settings, baseUrl, hasKey: row.sealed_key !== null, isDefault: index === 0 };
  });
}

async function save(
  platform: Platform,
  { caller, transact, audit }: Call,
  { isDefault, ...changes }: GivenModel & { isDefault?: true | undefined },
  saved?: ModelRow,
): Promise<Model> {
  const row = rowOf(platform, caller, changes, saved);
  const { name } = settingsOf(row);
  await transact(async (tx) => {
    audit({ targetId: row.id, name });
    const [present] = await readModels(tx, caller.orgId);
    if (isDefault) row.preferred_at = Math.max(platform.now(), (present?.preferred_at ?? 0) + 1);
    await (saved
      ? tx.updateTable('models').set(row).where('id', '=', row.id)
      : tx.insertInto('models').values(row)
    ).execute();
  }).catch((error: unknown) => {
    throw isDuplicate(error) ? new AetherError('conflict', `Another model is called ${name}.`) : error;
  });
  return (await listModels(platform, caller)).find(({ id }) => id === row.id) as Model;
}

/** A stored key is never sent to an address other than the one that it was given for. */
function rowOf(
  platform: Platform,
  caller: Caller,
  { apiKey, ...changes }: GivenModel,
  saved?: ModelRow,
): ModelRow {
  refuseIfOff(platform);
  const before = saved && settingsOf(saved);
  const settings = settle(changes, before);
  const keepsAddress = settings.baseUrl === before?.baseUrl && settings.provider === before.provider;
  if (saved?.sealed_key && apiKey === undefined && !keepsAddress) {
    throw new AetherError(
      'invalid_input',
      'apiKey: give the key again when the provider or address changes.',
    );
  }
  const id = saved?.id ?? newId(platform.now());
  const sealed = apiKey ? platform.secrets.seal(apiKey, id) : null;
  return {
    id,
    org_id: caller.orgId,
    name_key: nameKey(settings.name),
    settings: JSON.stringify(settings),
    sealed_key: apiKey === undefined ? (saved?.sealed_key ?? null) : sealed,
    set_by_platform_admin: Number(
      caller.platformAdmin || (keepsAddress && saved?.set_by_platform_admin === 1),
    ),
    preferred_at: saved?.preferred_at ?? 0,
  };
}

function settle(changes: Omit<GivenModel, 'apiKey'>, before?: ModelSettings): ModelSettings {
  const { provider, model, ...rest } = { ...DEFAULTS, ...before, ...changes };
  if (!provider || !model)
    throw new AetherError('invalid_input', "Give a saved model's id, or `provider` and `model`.");
  const { maxOutputTokens = Math.min(16_384, Math.floor(rest.contextTokens / 4)) } = rest;
  if (maxOutputTokens > rest.contextTokens / 2)
    throw new AetherError('invalid_input', 'maxOutputTokens: must be at most half of contextTokens.');
  const otherwise = provider === before?.provider ? before.baseUrl : OWN_ADDRESSES[provider];
  const baseUrl = (changes.baseUrl ?? otherwise).replace(/\/+$/, '');
  // OpenAI's reasoning models refuse tools in a chat completion.
  const api = provider === 'openai' && baseUrl === OPENAI ? 'openai-responses' : provider;
  return { ...rest, provider: api, model, maxOutputTokens, baseUrl };
}
