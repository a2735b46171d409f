import * as z from 'zod';
import { BOARD_COLUMNS } from '../runs/board.ts';
import { noun } from './contract.ts';
import { idOf, pageFields, pageOf } from './fields.ts';
import { runSummary } from './runs.ts';

const board = noun('board', {
  list: {
    route: 'GET /board',
    summary: 'List a column of your board: the runs that wait for you, are at work, or have finished',
    input: z.object({
      column: z.enum(BOARD_COLUMNS).default('needs-you'),
      workspaceId: idOf('workspace').optional(),
      mine: z.boolean().optional().describe('Only the runs that you own'),
      archived: z.boolean().optional().describe('The archived runs, in place of the others'),
      ...pageFields,
    }),
    output: pageOf(runSummary),
    cli: { args: ['column'], columns: ['id', 'state', 'name', 'owner', 'updatedAt'] },
  },
});

export const boardOperations = { board };
