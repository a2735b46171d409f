import { loadCatalog } from '../../tools/index.ts';
import { ofKind, readAddons } from '../addons/records.ts';
import { sqlTool } from '../addons/saved-sql.ts';
import { skillIndex, skillTools } from '../addons/skills.ts';
import { webhookTool } from '../addons/webhooks.ts';
import type { Parts, PersonaSource } from '../parts.ts';
import { getAssistant, needOf } from './records.ts';

/** The built-in assistants and members' own. One holds no rights: its tools run as whoever talks to it. */
export function definedPersonas(parts: Parts): PersonaSource {
  const { db } = parts.platform.store;
  return async (asker, { assistantId }) => {
    const caller = { ...asker, adminMode: false };
    await parts.gate.authorize(caller, [needOf('use', assistantId)], 'assistants.use');
    const { name, prompt, modelId, tools, timeouts, mayAsk, mayDelegate } = await getAssistant(
      db,
      caller,
      assistantId,
    );
    const addons = await readAddons(db, caller.orgId, assistantId);
    const skills = ofKind(addons, 'skill').map(({ settings }) => settings);
    const [webhooks, servers] = [ofKind(addons, 'webhook'), ofKind(addons, 'server')];
    return {
      name,
      prompt: [prompt, skillIndex(skills)].filter(Boolean).join('\n\n'),
      modelId,
      timeouts,
      mayAsk,
      mayDelegate,
      tools: async () => [
        ...(await loadCatalog()).filter((tool) => tools?.includes(tool.name) ?? true),
        ...skillTools(skills),
        ...ofKind(addons, 'sql').map(({ settings }) => sqlTool(settings)),
      ],
      async outsideTools(signal) {
        const hooks = webhooks.map((webhook) => webhookTool(parts, webhook));
        if (servers.length === 0) return { tools: hooks, notes: [] };
        const served = await (await import('../addons/servers.ts')).serverTools(parts, servers, signal);
        return { ...served, tools: [...hooks, ...served.tools] };
      },
    };
  };
}
