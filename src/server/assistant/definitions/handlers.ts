import { AetherError } from '../../../common/errors.ts';
import type { AssistantSettings } from '../../../common/operations/assistants.ts';
import { operations } from '../../../common/operations/index.ts';
import { refuseNamesake } from '../../access/index.ts';
import { findModel } from '../../models/index.ts';
import { type Caller, type Handler, implement, MEMBER } from '../../platform/index.ts';
import { loadCatalog } from '../../tools/index.ts';
import type { Parts } from '../parts.ts';
import { defaultsOf } from './defaults.ts';
import { changeAssistant, getAssistant, listAssistants, needOf } from './records.ts';

export function assistantHandlers(parts: Parts): Handler[] {
  const { platform, resources } = parts;
  const { db } = platform.store;
  const { assistants } = operations;
  return [
    implement(assistants.create, {
      effect: 'write',
      needs: () => MEMBER,
      async run({ input: { name, ...given }, caller, transact, audit }) {
        const settings = await settle(parts, caller, given);
        return transact(async (tx) => {
          const { id } = await resources.create(tx, caller, { type: 'assistant', name });
          await refuseNamesake(tx, caller, id);
          audit({ targetId: id });
          return changeAssistant(parts, tx, caller, { id, ...settings });
        });
      },
    }),
    implement(assistants.list, {
      effect: 'read',
      needs: () => MEMBER,
      async run({ caller }) {
        const all = await listAssistants(db, caller);
        return { items: all.map(({ prompt, tools, timeouts, mayAsk, mayDelegate, ...summary }) => summary) };
      },
    }),
    implement(assistants.get, {
      effect: 'read',
      needs: ({ id }) => needOf('view', id),
      run: ({ input, caller }) => getAssistant(db, caller, input.id),
    }),
    implement(assistants.update, {
      effect: 'write',
      needs: ({ id }) => needOf('edit', id),
      async run({ input: { id, ...given }, caller, transact, audit }) {
        const changes = await settle(parts, caller, given);
        audit({ assistant: id, changed: Object.keys(changes) });
        return transact((tx) => changeAssistant(parts, tx, caller, { id, ...changes }));
      },
    }),
    implement(assistants.reset, {
      effect: 'destroy',
      needs: ({ id }) => needOf('edit', id),
      async run({ input: { id }, caller, transact, audit }) {
        audit({ assistant: id });
        return transact((tx) => changeAssistant(parts, tx, caller, { id, ...defaultsOf(id) }));
      },
    }),
    implement(assistants.catalog, {
      effect: 'read',
      needs: () => MEMBER,
      async run() {
        const items = (await loadCatalog()).map(({ name, title, description, effect, ...tool }) => {
          const { timeoutMs = platform.config.agentToolTimeoutDefault } = tool;
          return {
            name,
            title,
            description,
            effect,
            timeoutMs: Number.isFinite(timeoutMs) ? timeoutMs : null,
          };
        });
        return { items };
      },
    }),
  ];
}

/** Gives the model by its id and the tools in order, and refuses a tool that there is not. */
async function settle(
  { platform }: Parts,
  { orgId }: Caller,
  given: Partial<AssistantSettings>,
): Promise<Partial<AssistantSettings>> {
  const { modelId, tools, timeouts = {} } = given;
  const known = (await loadCatalog()).map(({ name }) => name);
  const unknown = [...(tools ?? []), ...Object.keys(timeouts)].find((name) => !known.includes(name));
  if (unknown !== undefined) {
    throw new AetherError('invalid_input', `The catalog has no tool ${unknown}.`, {
      remedy: '`aether assistants catalog` lists them.',
    });
  }
  return {
    ...given,
    ...(tools && { tools: [...new Set(tools)].sort() }),
    ...(modelId && { modelId: (await findModel(platform.store.db, orgId, modelId)).id }),
  };
}
