import * as z from 'zod';
import { RESOURCE_TYPES } from '../../common/access/actions.ts';
import { operations } from '../../common/operations/index.ts';
import { defineTool } from './define.ts';
import type { Tool } from './tool.ts';

const search = defineTool({
  name: 'search',
  title: 'Search',
  description:
    'Searches the names and the text of all that you may view: notebooks, documents, files and more. Every word must occur. Use it to find earlier work and how the team defines its terms.',
  effect: 'read',
  input: z.object({ text: z.string(), types: z.array(z.enum(RESOURCE_TYPES)).optional() }),
  async run(input, { call }) {
    const { items } = await call(operations.resources.search, input);
    return items.map(({ id, type, name, snippet }) => ({ id, type, name, snippet }));
  },
});

export const LIBRARY_TOOLS: Tool[] = [search];
