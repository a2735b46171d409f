import { AetherError } from '../../../common/errors.ts';
import type { Addon, AddonKind } from '../../../common/operations/addons.ts';
import { DONE } from '../../../common/operations/fields.ts';
import { operations } from '../../../common/operations/index.ts';
import { type Call, type Handler, implement, may, type Need, type Platform } from '../../platform/index.ts';
import { beginChange, getAssistant, needOf } from '../definitions/records.ts';
import type { Parts } from '../parts.ts';
import { remoteOf } from './outside.ts';
import { type AddonRow, headersOf, readAddons } from './records.ts';
import { refuseMismatch } from './saved-sql.ts';
import { findAddon, type Given, rowOf, saveAddon } from './saving.ts';
import { refuseUnlisted } from './webhooks.ts';

export function addonHandlers(parts: Parts): Handler[] {
  const { platform, registry } = parts;
  const { addons, connectors } = operations;
  const needs = ({ id }: { id: string }): Need => needOf('edit', id);
  const save = async (kind: AddonKind, call: Call<Given>): Promise<Addon> =>
    addonOf(platform, await saveAddon(parts, kind, call), true);
  return [
    implement(addons.list, {
      effect: 'read',
      needs: ({ id }) => needOf('view', id),
      async run({ input: { id }, caller }) {
        const { actions } = await getAssistant(platform.store.db, caller, id);
        const rows = await readAddons(platform.store.db, caller.orgId, id);
        const items = rows.map((row) => addonOf(platform, row, actions.includes('edit')));
        return { items, webhookHosts: platform.config.toolAllowedDomains };
      },
    }),
    implement(addons.saveSkill, { effect: 'write', needs, run: (call) => save('skill', call) }),
    implement(addons.saveServer, { effect: 'write', needs, run: (call) => save('server', call) }),
    implement(addons.saveSql, {
      effect: 'write',
      needs: (input) => [needs(input), input.connectorId && may('use', 'connector', input.connectorId)],
      async run(call) {
        const id = call.input.connectorId;
        const connector = id ? await registry.callWithin(call, connectors.get, { id }) : undefined;
        refuseMismatch(call.input, connector?.kind ?? 'duckdb');
        return save('sql', call);
      },
    }),
    implement(addons.saveWebhook, {
      effect: 'write',
      needs,
      async run(call) {
        refuseUnlisted(platform.config, call.input.url);
        return save('webhook', call);
      },
    }),
    implement(addons.testServer, {
      effect: 'read',
      needs,
      async run({ input: { id, name, url: given, headers }, caller, signal, audit }) {
        const saved = name && (await findAddon(platform, caller, { id, name, kind: 'server' }));
        const url = given ?? (saved && JSON.parse(saved.settings).url);
        if (!url) throw new AetherError('invalid_input', "Give a saved server's name, or a `url`.");
        audit({ assistant: id, host: new URL(url).host });
        const row = await rowOf(platform, caller, 'server', { id, name: '', replaces: name, url, headers });
        return { items: await (await import('./servers.ts')).listTools(remoteOf(platform, row), signal) };
      },
    }),
    implement(addons.delete, {
      effect: 'destroy',
      needs,
      async run({ input, caller, transact, audit }) {
        const row = await findAddon(platform, caller, input);
        audit({ assistant: input.id, name: row.name });
        await transact(async (tx) => {
          await beginChange(parts, tx, caller.orgId, input.id);
          await tx.deleteFrom('assistant_addons').where('id', '=', row.id).execute();
        });
        return DONE;
      },
    }),
  ];
}

function addonOf(platform: Platform, row: AddonRow, mayEdit: boolean): Addon {
  const addon = { kind: row.kind, ...JSON.parse(row.settings) };
  if (!addon.url) return addon;
  const url = mayEdit ? addon.url : new URL(addon.url).origin;
  return { ...addon, url, headerNames: Object.keys(headersOf(platform, row)) };
}
