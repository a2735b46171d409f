import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { hasCode } from '../../../common/errors.ts';
import type { DocumentStatus, FileStatus } from '../../../common/operations/document-files.ts';
import type { Call } from '../../platform/index.ts';
import { markdownOf } from '../markdown.ts';
import type { WorkspaceParts } from '../parts.ts';
import { baseOf, type FileTie, findUpstream, hasFile, tieOf, type Upstream } from './ties.ts';

type StatusCall = Call<{ id: string; diff: boolean }>;

/** With more lines added and removed than this, there is no diff. */
const MAX_DIFF_LINES = 2000;

export async function statusOf(parts: WorkspaceParts, call: StatusCall): Promise<DocumentStatus> {
  const { db } = parts.platform.store;
  const tie = await tieOf(db, call.input.id);
  if (!tie) return { tied: false, workspace: null, file: null };
  const workspace = await parts.resources.get(db, call.caller, tie.workspace_id).catch((error: unknown) => {
    if (!hasCode(error, 'not_found')) throw error;
  });
  if (!workspace) return { tied: true, workspace: null, file: null };
  return {
    tied: true,
    workspace: { id: workspace.id, name: workspace.name, mayPush: workspace.actions.includes('push') },
    file: hasFile(tie) ? await fileStatus(parts, call, tie) : null,
  };
}

async function fileStatus(parts: WorkspaceParts, call: StatusCall, tie: FileTie): Promise<FileStatus> {
  const { path, branch } = tie;
  const upstream = await findUpstream(parts, call.caller, tie);
  const [base, text] = [await baseOf(tie, upstream), await markdownOf(parts, call)];
  const options = { maxEditLength: MAX_DIFF_LINES, context: 2, headerOptions: FILE_HEADERS_ONLY };
  return {
    path,
    branch,
    edited: text !== base.text,
    upstream: stateOf(upstream, base.blob),
    proposal: base.blob === tie.proposal_blob ? null : tie.proposal_branch,
    diff: call.input.diff
      ? createTwoFilesPatch(`a/${path}`, `b/${path}`, base.text, text, undefined, undefined, options)
      : undefined,
  };
}

function stateOf(upstream: Upstream | undefined, known: string | null): FileStatus['upstream'] {
  if (!upstream) return 'no_branch';
  if (upstream.blob === known) return known ? 'same' : 'new';
  return upstream.blob ? 'changed' : 'removed';
}
