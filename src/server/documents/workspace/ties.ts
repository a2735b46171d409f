// Which workspace and file a document belongs to, and what that file holds now.
import type { Selectable } from 'kysely';
import { MAX_DOCUMENT_BYTES } from '../../../common/documents/limits.ts';
import { AetherError } from '../../../common/errors.ts';
import type { Caller, Db, Tables, Tx } from '../../platform/index.ts';
import { entryAt, readFile } from '../../repositories/index.ts';
import type { WorkspaceParts } from '../parts.ts';
import { checkSource, decodeFile } from '../source-text.ts';

export type Tie = Selectable<Tables['document_ties']>;
export type FileTie = Tie & { path: string; branch: string };

type Place = Pick<FileTie, 'workspace_id' | 'path' | 'branch'>;

/** A file at the tip of its branch. `blob` is null, and the text empty, if there is none. */
export interface Upstream {
  blob: string | null;
  text(): Promise<string>;
}

export const NO_PROPOSAL = { proposal_branch: null, proposal_blob: null };

/** Checks no permission on the workspace. */
export function tieOf(db: Db, documentId: string): Promise<Tie | undefined> {
  return db.selectFrom('document_ties').selectAll().where('document_id', '=', documentId).executeTakeFirst();
}

export function hasFile(tie: Tie | undefined): tie is FileTie {
  return Boolean(tie?.path);
}

export async function saveTie(tx: Tx, tie: Tie): Promise<void> {
  await tx
    .insertInto('document_ties')
    .values(tie)
    .onConflict((conflict) => conflict.column('document_id').doUpdateSet(tie))
    .execute();
}

/** Says whether it did, which it does not if the tie has changed since it was read. */
export async function updateTie(tx: Tx, tie: FileTie, change: Partial<Tie>): Promise<boolean> {
  const { document_id, workspace_id, path, branch, blob } = tie;
  const { numUpdatedRows } = await tx
    .updateTable('document_ties')
    .set(change)
    .where((where) => where.and({ document_id, workspace_id, path, branch }))
    .where('blob', blob === null ? 'is' : '=', blob)
    .executeTakeFirstOrThrow();
  return numUpdatedRows > 0;
}

/** Undefined if the caller can see no such branch. */
export async function findUpstream(
  { repositories }: WorkspaceParts,
  caller: Caller,
  place: Place,
): Promise<Upstream | undefined> {
  const { workspace_id: id, path, branch } = place;
  const tip = await repositories.tipFor(caller, id, branch);
  if (!tip) return undefined;
  const entry = await entryAt(repositories.of(id), tip, path);
  async function text(): Promise<string> {
    if (!entry) return '';
    if ((entry.size ?? 0) > MAX_DOCUMENT_BYTES)
      throw new AetherError(
        'too_large',
        `${path} is over 2 MB, which is the most that a document is made from.`,
      );
    const source = decodeFile((await readFile(repositories.of(id), tip as string, path)).bytes);
    checkSource(source);
    return source;
  }
  return { blob: entry?.id ?? null, text };
}

export async function upstreamOf(parts: WorkspaceParts, caller: Caller, place: Place): Promise<Upstream> {
  const upstream = await findUpstream(parts, caller, place);
  if (upstream) return upstream;
  throw new AetherError('not_found', `The workspace has no branch named "${place.branch}".`, {
    remedy: 'Choose another branch, or push a first commit to this one.',
  });
}

/** What the document last had of its file. That is its own proposal, once the branch has taken it. */
export async function baseOf(
  tie: Tie,
  upstream: Upstream | undefined,
): Promise<{ blob: string | null; text: string }> {
  if (upstream?.blob && upstream.blob === tie.proposal_blob)
    return { blob: upstream.blob, text: await upstream.text() };
  return { blob: tie.blob, text: tie.base };
}
