import * as z from 'zod';
import { LIBRARY_TYPES, PRESETS, RESOURCE_TYPES } from '../../common/access/actions.ts';
import { AetherError } from '../../common/errors.ts';
import { id } from '../../common/operations/fields.ts';
import { operations } from '../../common/operations/index.ts';
import { defineTool } from './define.ts';
import type { CallOperation, Tool } from './tool.ts';

const { groups, members, resources, sharing } = operations;

const REMOVE = 'Remove';

const search = defineTool({
  name: 'search',
  title: 'Search',
  description:
    'Searches the names and the text of all that you may view: notebooks, documents, files and more. Every word must occur. Use it to find earlier work and how the team defines its terms.',
  effect: 'read',
  input: z.object({ text: z.string(), types: z.array(z.enum(RESOURCE_TYPES)).optional() }),
  async run(input, { call }) {
    const { items } = await call(resources.search, input);
    return items.map(({ id, type, name, snippet }) => ({ id, type, name, snippet }));
  },
});

const listFolder = defineTool({
  name: 'list_folder',
  title: 'List a folder',
  description:
    "Lists the folders, notebooks, documents and uploaded files in a folder of the Library: the member's own unless given. `shared` lists what others have shared with them instead.",
  effect: 'read',
  input: z.object({
    folder_id: id.optional(),
    shared: z.boolean().optional(),
    cursor: z.string().min(1).optional(),
  }),
  async run({ folder_id, shared, cursor }, { call, caller }) {
    const parentId = folder_id ?? (shared ? undefined : caller.homeFolderId);
    const view = parentId ? 'all' : 'shared';
    const page = await call(resources.list, { view, parentId, types: [...LIBRARY_TYPES], cursor, limit: 50 });
    const items = page.items.map(({ id, type, name, owner, updatedAt }) => ({
      id,
      type,
      name,
      owner: owner.name,
      updatedAt,
    }));
    return { folder_id: parentId, items, nextCursor: page.nextCursor };
  },
});

const moveToTrash = defineTool({
  name: 'move_to_trash',
  title: 'Move to the trash',
  description:
    'Puts a notebook, document, folder or other resource in the trash, with all that is inside it. A person can restore it for 30 days.',
  effect: 'destroy',
  input: z.object({ resource_id: id }),
  async run({ resource_id }, { call, approve }) {
    const { type, name } = await call(resources.get, { id: resource_id });
    await approve({ summary: `Move the ${type} “${name}”, with all that is inside it, to the trash` });
    await call(resources.trash, { id: resource_id });
    return `The ${type} “${name}” is in the trash.`;
  },
});

const share = defineTool({
  name: 'share_resource',
  title: 'Share',
  description:
    'Gives a member or a group access to a notebook, document, folder or other resource, in place of what they were given on it before. Shows who ends up with access.',
  effect: 'write',
  input: z.object({
    resource_id: id,
    with: z.string().describe("A member's email address, a group's name, or Everyone"),
    level: z
      .enum([
        ...new Set(Object.values(PRESETS).flatMap((presets) => presets.map(({ label }) => label))),
        REMOVE,
      ])
      .describe(`Each type has some of these. ${REMOVE} takes their entry away`),
  }),
  async run({ resource_id, with: who, level }, { call, approve, link }) {
    const { type, name } = await call(resources.get, { id: resource_id });
    const preset = PRESETS[type].find(({ label }) => label === level);
    if (!preset && level !== REMOVE) {
      const remedy = `Its levels are: ${PRESETS[type].map(({ label }) => label).join(', ')}.`;
      throw new AetherError('invalid_input', `This ${type} cannot be shared as “${level}”.`, { remedy });
    }
    const subject = await findSubject(call, who);
    await approve({
      summary: preset
        ? `Share the ${type} “${name}” with ${subject.label}: ${level}`
        : `Stop sharing the ${type} “${name}” with ${subject.label}`,
    });
    const changes = [{ subjectId: subject.id, actions: preset ? [...preset.actions] : null }];
    const { people } = await call(sharing.update, { id: resource_id, changes });
    link({ id: resource_id, type, name });
    const lines = people.map(({ member, actions }) => `${member.name}: ${actions.join(', ')}`);
    return ['Who has access now:', ...lines].join('\n');
  },
});

async function findSubject(call: CallOperation, who: string): Promise<{ id: string; label: string }> {
  const isMeant = (text: string): boolean => text.toLowerCase() === who.trim().toLowerCase();
  const member = (await call(members.list, {})).items.find(({ email }) => isMeant(email));
  if (member) return { id: member.id, label: `${member.name} (${member.email})` };
  const { items } = await call(groups.list, {});
  const group = items.find(({ name }) => isMeant(name));
  if (group) return { id: group.id, label: `the group ${group.name}` };
  throw new AetherError('not_found', `${who} is neither a member's email address nor a group.`, {
    remedy: `Ask the person for the address. The groups are: ${items.map(({ name }) => name).join(', ')}.`,
  });
}

export const LIBRARY_TOOLS: Tool[] = [search, listFolder, moveToTrash, share];
