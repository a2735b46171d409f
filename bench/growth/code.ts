// Workspaces, runs and missions.
import { pollUntil } from '../../src/cli/polling.ts';
import { isLive } from '../../src/common/runs/states.ts';
import { draft, task } from '../../test/missions/missions.ts';
import { pushedWorkspace } from '../../test/repositories/clones.ts';
import { launchScript } from '../../test/runs/launching.ts';
import { copyRun } from '../../test/runs/many-runs.ts';
import type { Person } from '../../test/support/people.ts';
import { listOf } from './inputs.ts';
import type { Feature, Site } from './interfaces.ts';

/** A commit on `main` for each line of `log.txt`, and a branch at each tenth. */
async function historyOf({ admin }: Site, commits: number): Promise<string> {
  const { id, clone, url } = await pushedWorkspace(admin, 'Logbook');
  const lines = listOf(commits, (n) => `Entry ${n}\n`);
  const stream = listOf(commits, (n) => {
    const data = (text: string): string => `data ${text.length}\n${text}\n`;
    return [
      `commit refs/heads/main\ncommitter Member <member@example.com> ${1_700_000_000 + n} +0000\n`,
      data(`Add entry ${n}`),
      n === 0 ? 'from refs/heads/main^0\n' : '',
      `M 644 inline log.txt\n${data(lines.slice(0, n + 1).join(''))}`,
      n % 10 === 0 ? `reset refs/heads/topic-${n}\nfrom refs/heads/main\n\n` : '',
    ].join('');
  });
  await clone.bytes(['fast-import', '--quiet'], stream.join(''));
  await clone.git('push', '--all', url);
  return id;
}

async function finish(admin: Person, workspaceId: string, script: string): Promise<{ id: string }> {
  const { id } = await launchScript(admin, workspaceId, script);
  return pollUntil(
    () => admin.api.runs.get({ id }),
    ({ state }) => !isLive(state),
  );
}

/** Each task comes after two of the five before it. */
function tasksOf(count: number) {
  return listOf(count, (n) =>
    task(`t${n}`, `echo done > ${n}.txt`, { dependsOn: n < 5 ? [] : [`t${n - 5}`, `t${n - 4}`] }),
  );
}

export const CODE: Record<string, Feature> = {
  Workspace: {
    of: 'files in a folder',
    usual: 300,
    async prepare({ api, admin }, size) {
      const files = listOf(size, (n) => [`page-${n}.html`, `<p>Page ${n}</p>\n`.repeat(30)]);
      const { id } = await pushedWorkspace(admin, 'Pages', Object.fromEntries(files));
      return {
        list: {
          web: { path: `/workspaces/${id}?view=files`, shows: 'page-1' },
          REST: () => api.workspaces.files({ id }),
          CLI: ['workspaces', 'files', id],
          MCP: ['list_files', { workspace_id: id }],
        },
        search: {
          REST: () => api.workspaces.search({ id, text: 'Page 299<' }),
          CLI: ['workspaces', 'search', id, 'Page 299<'],
          MCP: ['search_files', { workspace_id: id, text: 'Page 299<' }],
        },
      };
    },
  },
  "A workspace's history": {
    of: 'commits',
    usual: 200,
    async prepare(site, size) {
      const { api } = site;
      const id = await historyOf(site, size);
      const at = 'log.txt:3';
      return {
        'list commits': {
          web: { path: `/workspaces/${id}?view=commits`, shows: 'Add entry' },
          REST: () => api.workspaces.commits({ id }),
          CLI: ['workspaces', 'commits', id],
          MCP: ['list_commits', { workspace_id: id }],
        },
        'list branches': {
          web: { path: `/workspaces/${id}?view=branches`, shows: 'topic-' },
          REST: () => api.workspaces.branches({ id }),
          CLI: ['workspaces', 'branches', id],
        },
        '`why` of an early line': {
          web: { path: `/workspaces/${id}/why?at=${at}`, shows: 'Add entry 2' },
          REST: () => api.missions.why({ id, at }),
          CLI: ['why', at, '--workspace', id],
          MCP: ['why', { workspace_id: id, at }],
        },
      };
    },
  },
  "A run's diff": {
    of: 'files',
    usual: 20,
    async prepare({ api, admin }, size) {
      const source = listOf(80, (n) => `export const old${n % 20 ? n : 'Name'} = ${n};\n`).join('');
      const files = listOf(size, (n) => [`src/part-${n}.ts`, `// ${n}\n${source}`]);
      const workspace = await pushedWorkspace(admin, 'Parts', Object.fromEntries(files));
      const { id } = await finish(admin, workspace.id, 'sed -i s/oldName/newName/ src/*');
      return {
        read: {
          web: { path: `/runs/${id}?view=changes`, shows: 'newName' },
          REST: () => api.runs.diff({ id }),
          CLI: ['runs', 'diff', id],
          MCP: ['read_run_diff', { run_id: id }],
        },
      };
    },
  },
  Board: {
    of: 'runs',
    usual: 100,
    async prepare({ api, admin, server }, size) {
      const workspace = await pushedWorkspace(admin, 'Chores');
      const { id } = await finish(admin, workspace.id, 'echo new > new.txt');
      copyRun(
        server,
        id,
        listOf(size, (n) => ({ name: `Chore ${n}` })),
      );
      return {
        list: {
          web: { path: '/runs', shows: 'Chore ' },
          REST: () => api.board.list({}),
          CLI: ['board', 'list'],
          MCP: ['list_runs'],
        },
      };
    },
  },
  Mission: {
    of: 'tasks',
    usual: 20,
    async prepare(site, size) {
      const { api } = site;
      const tasks = tasksOf(size);
      const document = await api.documents.create({ name: 'Rollout', markdown: 'Roll it out.' });
      const { id } = await draft(site, { tasks, documentId: document.id });
      return {
        'redraft its graph': {
          REST: () => api.missions.update({ id, tasks }),
          CLI: ['missions', 'update', id, '--tasks', JSON.stringify(tasks)],
        },
        open: {
          web: { path: `/missions/${id}?view=graph`, shows: 'Task t1' },
          REST: () => api.missions.get({ id }),
          CLI: ['missions', 'get', id],
          MCP: ['read_implementation', { document_id: document.id }],
        },
      };
    },
  },
};
