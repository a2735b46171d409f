import { sql } from 'kysely';
import type { MissionSummary } from '../../common/operations/missions.ts';
import { resourceOf, selectVisible } from '../access/index.ts';
import {
  type Caller,
  type Db,
  newestFirst,
  type Page,
  type PageRequest,
  readPage,
} from '../platform/index.ts';
import { tasksOf } from './work.ts';

interface Filter extends PageRequest {
  id?: string;
  workspaceId?: string | undefined;
  documentId?: string | undefined;
  needsPerson?: boolean | undefined;
}

export async function namesOf(
  db: Db,
  caller: Caller,
  ids: (string | null)[],
): Promise<(id: string | null) => { id: string; name: string } | null> {
  const rows = await selectVisible(db, caller)
    .where('resources.id', 'in', ['', ...ids.filter((id) => id !== null)])
    .execute();
  return (id) => rows.filter((row) => row.id === id).map(({ id, name }) => ({ id, name }))[0] ?? null;
}

export async function listMissions(db: Db, caller: Caller, filter: Filter): Promise<Page<MissionSummary>> {
  const accepted = sql<number>`(select count(*) from mission_tasks where mission_id = missions.id and mission_tasks.state = 'accepted')`;
  const query = selectVisible(db, caller)
    .innerJoin('missions', 'missions.id', 'resources.id')
    .select(['state', 'workspace_id', 'document_id', 'tasks', 'needs_person', accepted.as('accepted')])
    .where((where) =>
      where.and({
        'missions.id': filter.id,
        workspace_id: filter.workspaceId,
        document_id: filter.documentId,
        needs_person: filter.needsPerson === undefined ? undefined : Number(filter.needsPerson),
      }),
    );
  const page = await readPage(query, newestFirst('resources'), filter);
  const named = await namesOf(
    db,
    caller,
    page.items.flatMap((row) => [row.workspace_id, row.document_id]),
  );
  const items = page.items.map((row) => ({
    ...resourceOf(row),
    state: row.state,
    workspace: named(row.workspace_id),
    document: named(row.document_id),
    taskCount: tasksOf(row).length,
    acceptedCount: row.accepted,
    needsPerson: row.needs_person === 1,
  }));
  return { ...page, items };
}
