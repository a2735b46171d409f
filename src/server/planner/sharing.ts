// The room sees all that the Planner reads, so it reads only what its asker could share with the room.
import type { Action } from '../../common/access/actions.ts';
import { hasCode } from '../../common/errors.ts';
import { tieOf } from '../documents/index.ts';
import type { Caller } from '../platform/index.ts';
import type { Parts } from './parts.ts';

/** None, for what the caller may not view. */
export async function actionsOn({ gate }: Parts, caller: Caller, id: string): Promise<Action[]> {
  try {
    return (await gate.standing(caller, 'resource', id)).actions;
  } catch (error) {
    if (hasCode(error, 'not_found')) return [];
    throw error;
  }
}

/** The document's workspace, or why the Planner may not read it. */
export async function workspaceOf(
  parts: Parts,
  caller: Caller,
  documentId: string,
): Promise<{ id: string; branch: string | null } | string> {
  const { db } = parts.platform.store;
  const tie = await tieOf(db, documentId);
  if (!tie) return 'The document has no workspace. An editor can tie it to one in the Workspace panel.';
  const workspace = { id: tie.workspace_id, branch: tie.branch };
  const actions = await actionsOn(parts, caller, workspace.id);
  if (!actions.includes('view')) return `${caller.name} may not view the document's workspace.`;
  if (actions.includes('share')) return workspace;
  const document = { id: documentId, type: 'document' } as const;
  return (await parts.resources.isKnownIn(db, { id: workspace.id, type: 'workspace' }, document))
    ? workspace
    : `Some readers of the document may not view its workspace, and ${caller.name} may not share that.`;
}
