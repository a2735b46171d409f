// A workspace's saved tasks. Whoever may launch there may save and change them.
import type { Selectable, SelectQueryBuilder } from 'kysely';
import { notFound } from '../../common/errors.ts';
import { type SavedTask, savedTaskOperations } from '../../common/operations/saved-tasks.ts';
import {
  BY_NAME,
  nameKey,
  type ResourceRow,
  resourceOf,
  selectVisible,
  type Viewer,
} from '../access/index.ts';
import { type Db, type Handler, implement, MEMBER, may, readPage, type Tables } from '../platform/index.ts';
import type { Given } from './parts.ts';

type TaskRow = ResourceRow & Selectable<Tables['saved_tasks']>;

const tasks = savedTaskOperations['saved-tasks'];

function selectTasks(
  db: Db,
  viewer: Viewer,
): SelectQueryBuilder<Tables, 'resources' | 'users' | 'saved_tasks', TaskRow> {
  return selectVisible(db, viewer)
    .innerJoin('saved_tasks', 'saved_tasks.id', 'resources.id')
    .selectAll('saved_tasks')
    .where(
      'resources.parent_id',
      'in',
      selectVisible(db, viewer)
        .clearSelect()
        .select('resources.id')
        .where('resources.type', '=', 'workspace'),
    );
}

function taskOf(row: TaskRow): SavedTask {
  return {
    ...resourceOf(row),
    workspaceId: row.parent_id as string,
    text: row.text,
    agentId: row.agent_id,
    base: row.base,
    timeLimitSeconds: row.time_limit_seconds,
  };
}

/** Someone who has lost the workspace has lost the tasks that they saved there too. */
export async function getSavedTask(db: Db, viewer: Viewer, id: string): Promise<SavedTask> {
  const query = selectTasks(db, viewer).where('saved_tasks.id', '=', id);
  return taskOf(await query.executeTakeFirstOrThrow(() => notFound('task')));
}

export function savedTaskHandlers({ platform, resources }: Given): Handler[] {
  const { db } = platform.store;
  return [
    implement(tasks.create, {
      effect: 'write',
      needs: ({ workspaceId, agentId }) => [
        may('launch', 'workspace', workspaceId),
        may('use', 'agent', agentId),
      ],
      run: ({ input: { workspaceId, name, text, agentId, base, timeLimitSeconds }, caller, transact }) =>
        transact(async (tx) => {
          const { id } = await resources.create(tx, caller, { type: 'task', name, parentId: workspaceId });
          await tx
            .insertInto('saved_tasks')
            .values({ id, text, agent_id: agentId, base, time_limit_seconds: timeLimitSeconds })
            .execute();
          return getSavedTask(tx, caller, id);
        }),
    }),

    implement(tasks.list, {
      effect: 'read',
      needs: ({ workspaceId }) => (workspaceId ? may('view', 'workspace', workspaceId) : MEMBER),
      async run({ input, caller }) {
        const all = selectTasks(db, caller);
        const query = input.workspaceId ? all.where('resources.parent_id', '=', input.workspaceId) : all;
        const page = await readPage(query, BY_NAME, input);
        return { ...page, items: page.items.map(taskOf) };
      },
    }),

    implement(tasks.get, {
      effect: 'read',
      needs: ({ id }) => may('view', 'task', id),
      run: ({ input, caller }) => getSavedTask(db, caller, input.id),
    }),

    implement(tasks.update, {
      effect: 'write',
      needs: async ({ id, agentId }, caller) => [
        may('launch', 'workspace', (await getSavedTask(db, caller, id)).workspaceId),
        agentId && may('use', 'agent', agentId),
      ],
      run: ({ input: { id, ...changes }, caller, transact }) =>
        transact(async (tx) => {
          await resources.lockTree(tx, caller.orgId);
          const task = { ...(await getSavedTask(tx, caller, id)), ...changes };
          const { name, text, base } = task;
          await tx
            .updateTable('saved_tasks')
            .set({ text, base, agent_id: task.agentId, time_limit_seconds: task.timeLimitSeconds })
            .where('id', '=', id)
            .execute();
          await tx
            .updateTable('resources')
            .set({ name, name_key: nameKey(name) })
            .where('id', '=', id)
            .execute();
          await resources.touch(tx, id);
          await resources.signal(tx, task.workspaceId);
          return getSavedTask(tx, caller, id);
        }),
    }),
  ];
}
