import * as z from 'zod';
import { email } from './accounts.ts';
import { noun } from './contract.ts';
import { done, id, idOf, listOf, name, noInput } from './fields.ts';

const group = z.object({
  id,
  name: z.string(),
  source: z
    .enum(['manual', 'sso', 'system'])
    .describe(
      "An `sso` group is named by a provider's claim. The system group, Everyone, holds every member",
    ),
  memberIds: z.array(id),
  syncedIds: z.array(id).describe('The members whom a provider added, and may take out again'),
  stagedEmails: z.array(z.string()).describe('Who is added on joining. Shown to admins alone'),
});

export type Group = z.infer<typeof group>;

const membership = z.object({ id: idOf('group'), memberId: idOf('member') });

const groups = noun('groups', {
  list: { route: 'GET /groups', summary: 'List groups', input: noInput, output: listOf(group) },
  create: {
    route: 'POST /groups',
    summary: 'Create a group',
    input: z.object({ name }),
    output: group,
    cli: { args: ['name'] },
  },
  rename: {
    route: 'PATCH /groups/{id}',
    summary: 'Rename a group',
    input: z.object({ id: idOf('group'), name }),
    output: done,
    cli: { args: ['name'] },
  },
  delete: {
    route: 'DELETE /groups/{id}',
    summary: 'Delete a group, and every entry that names it',
    input: z.object({
      id: idOf('group'),
      force: z.boolean().optional().describe('Needed for an `sso` group'),
    }),
    output: done,
  },
  addMember: {
    route: 'PUT /groups/{id}/members/{memberId}',
    summary: 'Add a member to a group',
    input: membership,
    output: done,
  },
  removeMember: {
    route: 'DELETE /groups/{id}/members/{memberId}',
    summary: 'Take a member out of a group',
    input: membership,
    output: done,
  },
  stage: {
    route: 'POST /groups/{id}/staged',
    summary: 'Add people to a group by email: members at once, and the rest when they join',
    input: z.object({ id: idOf('group'), emails: z.array(email).min(1).max(1000) }),
    output: z.object({ added: z.array(z.string()), staged: z.array(z.string()) }),
    cli: { args: ['emails'] },
  },
  unstage: {
    route: 'DELETE /groups/{id}/staged/{email}',
    summary: 'Take back an address that waits to be added to a group',
    input: z.object({ id: idOf('group'), email }),
    output: done,
  },
});

export const groupOperations = { groups };
