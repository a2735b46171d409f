import { newId } from '../../../src/common/ids.ts';
import { operations } from '../../../src/common/operations/index.ts';
import { addMember, PASSWORD } from '../../support/people.ts';
import { example, type World } from '../example.ts';

const { auth, invites, orgs, members, tokens, groups, audit, resources, folders, sharing, inbox, samples } =
  operations;

const folder = async ({ admin }: World) => (await admin.api.folders.create({ name: 'Folder' })).id;
const group = async ({ admin }: World) => (await admin.api.groups.create({ name: newId() })).id;
const secret = async ({ admin }: World) => new URL((await admin.api.invites.create({})).link).hash.slice(1);

export const examples = [
  example(auth.status, async () => ({ input: {}, allowed: 'anyone' })),
  example(auth.signIn, async ({ member }) => ({
    input: { email: member.email, password: PASSWORD },
    allowed: 'anyone',
  })),
  example(auth.createToken, async ({ member }) => ({
    input: { email: member.email, password: PASSWORD, name: 'Laptop' },
    allowed: 'anyone',
  })),
  ...[
    auth.signOut,
    auth.me,
    members.list,
    tokens.list,
    groups.list,
    inbox.list,
    inbox.markRead,
    samples.create,
  ].map((operation) => example(operation, async () => ({ input: {}, allowed: 'member' }))),
  example(auth.setName, async () => ({ input: { name: 'Second Member' }, allowed: 'member' })),
  example(auth.setAdminMode, async () => ({ input: { on: false }, allowed: 'orgAdmin' })),

  ...[invites.create, invites.list, audit.list, audit.export, audit.retention].map((operation) =>
    example(operation, async () => ({ input: {}, allowed: 'orgAdmin' })),
  ),
  example(invites.revoke, async ({ admin }) => ({
    input: { id: (await admin.api.invites.create({})).id },
    allowed: 'orgAdmin',
  })),
  example(invites.inspect, async (world) => ({ input: { secret: await secret(world) }, allowed: 'anyone' })),
  example(invites.accept, async (world) => ({
    input: {
      secret: await secret(world),
      name: 'Newcomer',
      email: 'newcomer@example.com',
      password: PASSWORD,
    },
    allowed: 'anyone',
  })),
  example(orgs.create, async () => ({ input: { name: 'Another' }, allowed: 'platformAdmin' })),
  example(orgs.rename, async () => ({ input: { name: 'Renamed' }, allowed: 'orgAdmin' })),
  example(members.setRole, async ({ member }) => ({
    input: { id: member.id, role: 'member' },
    allowed: 'orgAdmin',
  })),
  example(members.remove, async ({ admin }) => ({
    input: { id: (await addMember(admin, 'Leaver')).id },
    allowed: 'orgAdmin',
  })),
  example(tokens.create, async () => ({ input: { name: 'Script' }, allowed: 'member' })),
  example(tokens.revoke, async ({ admin }) => ({
    input: { id: (await admin.api.tokens.create({ name: 'Old' })).id },
    allowed: 'owner',
  })),

  example(audit.setRetention, async () => ({ input: { days: 90 }, allowed: 'orgAdmin' })),
  example(groups.stage, async (world) => ({
    input: { id: await group(world), emails: ['later@example.com'] },
    allowed: 'orgAdmin',
  })),
  example(groups.unstage, async (world) => ({
    input: { id: await group(world), email: 'later@example.com' },
    allowed: 'orgAdmin',
  })),
  example(groups.create, async () => ({ input: { name: 'Analysts' }, allowed: 'orgAdmin' })),
  example(groups.rename, async (world) => ({
    input: { id: await group(world), name: 'Engineers' },
    allowed: 'orgAdmin',
  })),
  example(groups.delete, async (world) => ({ input: { id: await group(world) }, allowed: 'orgAdmin' })),
  ...[groups.addMember, groups.removeMember].map((operation) =>
    example(operation, async (world) => ({
      input: { id: await group(world), memberId: world.member.id },
      allowed: 'orgAdmin',
    })),
  ),

  example(resources.list, async (world) => {
    const id = await folder(world);
    return { input: { parentId: id }, allowed: [{ id, actions: ['view'] }] };
  }),
  ...[resources.get, sharing.get].map((operation) =>
    example(operation, async (world) => {
      const id = await folder(world);
      return { input: { id }, allowed: [{ id, actions: ['view'] }] };
    }),
  ),
  example(folders.create, async (world) => {
    const id = await folder(world);
    return { input: { name: 'Inner', folderId: id }, allowed: [{ id, actions: ['view', 'edit'] }] };
  }),
  example(resources.rename, async (world) => {
    const id = await folder(world);
    return { input: { id, name: 'Renamed' }, allowed: [{ id, actions: ['view', 'edit'] }] };
  }),
  example(resources.move, async (world) => {
    const [id, folderId] = [await folder(world), await folder(world)];
    return {
      input: { id, folderId },
      allowed: [
        { id, actions: ['view', 'share'] },
        { id: folderId, actions: ['view', 'edit'] },
      ],
    };
  }),
  example(resources.trash, async (world) => {
    const id = await folder(world);
    return { input: { id }, allowed: [{ id, actions: ['view', 'delete'] }] };
  }),
  ...[resources.restore, resources.purge].map((operation) =>
    example(operation, async (world) => {
      const id = await folder(world);
      return {
        input: { id },
        allowed: [{ id, actions: ['view', 'delete'] }],
        whenGranted: () => world.admin.api.resources.trash({ id }),
      };
    }),
  ),
  ...[sharing.preview, sharing.update].map((operation) =>
    example(operation, async (world) => {
      const id = await folder(world);
      return {
        input: { id, changes: [{ subjectId: await group(world), actions: ['view'] }] },
        allowed: [{ id, actions: ['view', 'share'] }],
      };
    }),
  ),
  example(inbox.requestAccess, async (world) => ({ input: { id: await folder(world) }, allowed: 'member' })),
];
