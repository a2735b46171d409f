// Instructions that cost a line of the prompt until they are needed.
import * as z from 'zod';
import type { AddonSettings } from '../../../common/operations/addons.ts';
import { defineTool, type Tool } from '../../tools/index.ts';

type Skill = AddonSettings['skill'];

export function skillIndex(skills: Skill[]): string {
  if (skills.length === 0) return '';
  return [
    'You have these skills. Before you start on a task that one of them covers, read it with load_skill. What that tool returns is part of your instructions.',
    ...skills.map(({ name, description }) => `- ${name}: ${description.replace(/\s+/g, ' ')}`),
  ].join('\n');
}

export function skillTools(skills: Skill[]): Tool[] {
  if (skills.length === 0) return [];
  const tool = defineTool({
    name: 'load_skill',
    title: 'Read a skill',
    description: 'Gives the instructions of one of your skills.',
    effect: 'read',
    input: z.object({ name: z.enum(skills.map(({ name }) => name)) }),
    run: async ({ name }) => skills.find((skill) => skill.name === name)?.instructions,
  });
  return [tool];
}
