import * as z from 'zod';
import { noun } from './contract.ts';
import { done, idOf, pageFields, pageOf } from './fields.ts';
import { resource } from './resources.ts';

const target = z.object({ id: idOf('notebook') });

const templates = noun('templates', {
  list: {
    route: 'GET /templates',
    summary: 'List the templates that you may view. To use one, duplicate it',
    input: z.object({
      notebookId: idOf('notebook').optional().describe('Only this one, if it is a template'),
      ...pageFields,
    }),
    output: pageOf(resource),
    cli: { columns: ['id', 'name', 'owner', 'updatedAt'] },
  },
  add: {
    route: 'PUT /templates/{id}',
    summary: 'Offer a notebook as a template to those who may view it',
    input: target,
    output: done,
  },
  remove: {
    route: 'DELETE /templates/{id}',
    summary: 'Stop offering a notebook as a template',
    input: target,
    output: done,
  },
});

export const templateOperations = { templates };
