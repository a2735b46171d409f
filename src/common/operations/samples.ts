import * as z from 'zod';
import { noun } from './contract.ts';
import { id, noInput } from './fields.ts';

const samples = noun('samples', {
  create: {
    route: 'POST /samples',
    summary:
      'Add sample sales data, a notebook, a dashboard, a plan with its mission, and a repository with a scripted agent',
    input: noInput,
    output: z.object({
      id: id.describe("The sample's folder"),
      notebookId: id,
      dashboardId: id,
      documentId: id,
      workspaceId: id,
      agentId: id,
      missionId: id,
    }),
  },
});

export const sampleOperations = { samples };
