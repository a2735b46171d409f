import { posix } from 'node:path';
import { AetherError, hasCode } from '../../../common/errors.ts';
import type { OutputOf, ParsedInputOf } from '../../../common/operations/contract.ts';
import { DONE } from '../../../common/operations/fields.ts';
import { operations } from '../../../common/operations/index.ts';
import type { Resource } from '../../../common/operations/resources.ts';
import { gitIdentityOf, mayCreateIn } from '../../access/index.ts';
import { type Call, type Handler, implement, may } from '../../platform/index.ts';
import { commitFile } from '../../repositories/index.ts';
import { create, markdownOf } from '../markdown.ts';
import type { WorkspaceParts } from '../parts.ts';
import { checkSource, nameFromFile } from '../source-text.ts';
import {
  baseOf,
  type FileTie,
  hasFile,
  NO_PROPOSAL,
  saveTie,
  type Tie,
  tieOf,
  updateTie,
  upstreamOf,
} from './ties.ts';

const { documents } = operations;

type CallOf<Verb extends keyof typeof documents> = Call<ParsedInputOf<(typeof documents)[Verb]>>;

export function workspaceHandlers(parts: WorkspaceParts): Handler[] {
  return [
    implement(documents.open, {
      effect: 'write',
      needs: (input, caller) => [may('view', 'workspace', input.workspaceId), mayCreateIn(input, caller)],
      run: (call) => open(parts, call),
    }),
    implement(documents.tie, {
      effect: 'write',
      needs: ({ id, workspaceId }) => [may('edit', 'document', id), may('view', 'workspace', workspaceId)],
      async run(call) {
        const tie = await newTie(parts, call);
        await call.transact(async (tx) => {
          await saveTie(tx, tie);
          await parts.resources.signal(tx, call.input.id);
        });
        return DONE;
      },
    }),
    implement(documents.untie, {
      effect: 'write',
      needs: ({ id }) => may('edit', 'document', id),
      async run({ input, transact }) {
        await transact(async (tx) => {
          await tx.deleteFrom('document_ties').where('document_id', '=', input.id).execute();
          await parts.resources.signal(tx, input.id);
        });
        return DONE;
      },
    }),
    implement(documents.status, {
      effect: 'read',
      needs: ({ id }) => may('view', 'document', id),
      run: async (call) => (await import('./status.ts')).statusOf(parts, call),
    }),
    implement(documents.commit, {
      effect: 'write',
      needs: ({ id }) => may('view', 'document', id),
      run: async (call) =>
        commit(parts, call, await authorizedTie(parts, call, 'push', documents.commit.name)),
    }),
    implement(documents.pull, {
      effect: 'write',
      needs: ({ id }) => may('edit', 'document', id),
      async run(call) {
        const tie = await authorizedTie(parts, call, 'view', documents.pull.name);
        return (await import('./pull.ts')).pull(parts, call, tie);
      },
    }),
  ];
}

/** The workspace is checked here and not in `needs`, so that it is the one which is then used. */
async function authorizedTie(
  { platform, gate }: WorkspaceParts,
  { input, caller }: Call<{ id: string }>,
  action: 'view' | 'push',
  operation: string,
): Promise<FileTie> {
  const tie = await tieOf(platform.store.db, input.id);
  if (tie) await gate.authorize(caller, [may(action, 'workspace', tie.workspace_id)], operation);
  if (hasFile(tie)) return tie;
  throw new AetherError('conflict', 'This document is not tied to a file.', {
    remedy: 'Tie it to a workspace and a path first.',
  });
}

async function open(parts: WorkspaceParts, call: CallOf<'open'>): Promise<Resource> {
  const { workspaceId, path, name = nameFromFile(posix.basename(path)) } = call.input;
  const branch = call.input.branch ?? (await parts.repositories.get(workspaceId)).baseBranch;
  const place = { workspace_id: workspaceId, path, branch };
  const { blob, text } = await upstreamOf(parts, call.caller, place);
  if (!blob)
    throw new AetherError('not_found', `There is no ${path} on ${branch}.`, { remedy: 'Check the path.' });
  const base = await text();
  return create(parts, call, name, base, (tx, id) =>
    saveTie(tx, { document_id: id, ...place, blob, base, ...NO_PROPOSAL }),
  );
}

async function newTie(parts: WorkspaceParts, call: CallOf<'tie'>): Promise<Tie> {
  const { id, workspaceId, path } = call.input;
  const bare = {
    document_id: id,
    workspace_id: workspaceId,
    path: null,
    branch: null,
    blob: null,
    base: '',
    ...NO_PROPOSAL,
  };
  if (path === undefined) return bare;
  const branch = call.input.branch ?? (await parts.repositories.get(workspaceId)).baseBranch;
  const tie = { ...bare, path, branch };
  const { blob, text } = await upstreamOf(parts, call.caller, tie);
  if (!blob) return tie;
  const base = await text();
  const old = await tieOf(parts.platform.store.db, id);
  if (blob === old?.blob || base === (await markdownOf(parts, call))) return { ...tie, blob, base };
  // The same file on another branch has a past in common with the document. Any other has none.
  return old?.workspace_id === workspaceId && old.path === path
    ? { ...tie, blob: old.blob, base: old.base }
    : tie;
}

/** If the server stops between git and the store, committing again finds the file as it should be, and catches up. */
async function commit(
  parts: WorkspaceParts,
  call: CallOf<'commit'>,
  tie: FileTie,
): Promise<OutputOf<typeof documents.commit>> {
  const { path, branch } = tie;
  const { blob: expectedBlob, text: base } = await baseOf(tie, await upstreamOf(parts, call.caller, tie));
  const { id, message = `${expectedBlob ? 'Update' : 'Add'} ${path}` } = call.input;
  const content = await markdownOf(parts, call);
  checkSource(content);
  const author = await gitIdentityOf(parts.platform.store.db, call.caller);
  const file = { branch, path, content, expectedBlob, message, author };
  const { blob, ...made } = await commitFile(parts.repositories, tie.workspace_id, file).catch(
    (cause: unknown) => {
      if (!hasCode(cause, 'conflict')) throw cause;
      const remedy = "Pull the file's changes into the document, and commit again.";
      throw new AetherError('conflict', cause.message, { remedy, cause });
    },
  );
  call.audit({ workspaceId: tie.workspace_id, path, ...made });
  await call.transact(async (tx) => {
    const change = made.proposed
      ? { blob: expectedBlob, base, proposal_branch: made.branch, proposal_blob: blob }
      : { blob, base: content, ...NO_PROPOSAL };
    await updateTie(tx, tie, change);
    await parts.resources.signal(tx, id);
  });
  return made;
}
