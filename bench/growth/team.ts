// The library, and the people who share it.
import { addMember, share } from '../../test/support/people.ts';
import { inStore, seedMembers } from '../scale/seeding.ts';
import { inTurn } from './inputs.ts';
import type { Feature } from './interfaces.ts';

export const TEAM: Record<string, Feature> = {
  Folder: {
    of: 'items',
    usual: 100,
    async prepare({ api, admin }, size) {
      const { id } = await api.folders.create({ name: 'Archive' });
      const attic = await api.folders.create({ name: 'Attic' });
      await inTurn(size, (n) => api.folders.create({ name: `Week ${n}`, folderId: id }));
      return {
        list: {
          web: { path: `/folders/${id}`, shows: 'Week 1' },
          REST: () => api.resources.list({ parentId: id }),
          CLI: ['resources', 'list', '--parent', id],
          MCP: ['list_folder', { folder_id: id }],
        },
        'move, trash and restore': {
          async REST() {
            await api.resources.move({ id, folderId: attic.id });
            await api.resources.trash({ id });
            await api.resources.restore({ id });
            await api.resources.move({ id, folderId: admin.homeFolderId });
          },
        },
      };
    },
  },
  Team: {
    of: 'members',
    usual: 50,
    async prepare({ api, admin, server }, size) {
      const members = await inStore({ AETHER_DATA_DIR: server.dataDir }, (store) =>
        store.transact((tx) => seedMembers(tx, admin.org.id, size)),
      );
      const groups = await inTurn(size / 5, (n) => api.groups.create({ name: `Squad ${n}` }));
      const { id } = await api.documents.create({ name: 'Handbook' });
      for (const [n, member] of members.entries()) {
        await api.groups.addMember({ id: groups[n % groups.length].id, memberId: member.id });
        if (n % 5 === 0) await share(admin, id, member, ['view']);
      }
      return {
        'list members': {
          web: { path: '/settings/members', shows: 'Member 1' },
          REST: () => api.members.list({}),
          CLI: ['members', 'list'],
        },
        'list groups': {
          web: { path: '/settings/groups', shows: 'Squad 1' },
          REST: () => api.groups.list({}),
          CLI: ['groups', 'list'],
        },
        'see who has access': {
          web: { path: `/documents/${id}`, press: 'Share', shows: 'Member 1' },
          REST: () => api.sharing.get({ id }),
          CLI: ['sharing', 'get', id],
        },
        share: {
          REST: () => share(admin, id, groups[0], ['view']),
          CLI: ['sharing', 'grant', id, 'Squad 1', 'view'],
          MCP: ['share_resource', { resource_id: id, with: 'Squad 2', level: 'Can view' }],
        },
      };
    },
  },
  Inbox: {
    of: 'mentions',
    usual: 30,
    async prepare({ api, admin }, size) {
      const colleague = await addMember(admin);
      await inTurn(size, async (n) => {
        const { id } = await colleague.api.documents.create({ name: `Memo ${n}` });
        await share(colleague, id, admin, ['view']);
        await colleague.api.chat.send({ id, body: `<@${admin.id}> please read` });
      });
      return {
        list: {
          web: { path: '/inbox', shows: 'Memo' },
          REST: () => api.inbox.list({}),
          CLI: ['inbox', 'list'],
        },
      };
    },
  },
  'Public links': {
    of: 'links',
    usual: 20,
    async prepare({ api }, size) {
      await api.links.setPolicy({ allowed: true });
      await inTurn(size, async (n) =>
        api.links.create({ id: (await api.documents.create({ name: `Notice ${n}` })).id }),
      );
      return {
        list: {
          web: { path: '/settings/links', shows: 'Notice' },
          REST: () => api.links.listAll({}),
          CLI: ['links', 'list-all'],
        },
      };
    },
  },
  Audit: {
    of: 'entries',
    usual: 200,
    async prepare({ api }, size) {
      const { id } = await api.folders.create({ name: 'Ledger' });
      await inTurn(size, (n) => api.resources.rename({ id, name: `Ledger ${n}` }));
      return {
        list: {
          web: { path: '/settings/audit', shows: 'Ledger' },
          REST: () => api.audit.list({}),
          CLI: ['audit', 'list'],
        },
        export: { REST: () => api.audit.export({ targetId: id }), CLI: ['audit', 'export', '--target', id] },
      };
    },
  },
};
