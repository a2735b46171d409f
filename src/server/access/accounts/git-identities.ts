// The name and address that a member's commits carry. They go with the home, as the account on GitHub does.
import type { GitIdentity } from '../../../common/operations/github.ts';
import { type Db, type Migration, ownedBy, primary, required, type Tx } from '../../platform/index.ts';
import type { Membership } from './credentials.ts';

export const gitIdentityMigration: Migration = {
  name: 'access/git-1-identities',
  up: ({ schema }) =>
    schema
      .createTable('git_identities')
      .addColumn('user_id', 'text', (column) => primary(ownedBy('users.id')(column)))
      .addColumn('name', 'text', required)
      .addColumn('email', 'text', required)
      .execute(),
};

/** What they have chosen, or else the name and address that they sign in with. */
export async function gitIdentityOf(db: Db, { userId, orgId }: Membership): Promise<GitIdentity> {
  const { git_name, git_email, name, email } = await db
    .selectFrom('users')
    .leftJoin('homes', (join) => join.onRef('homes.user_id', '=', 'users.id').on('org_id', '=', orgId))
    .select(['name', 'email', 'git_name', 'git_email'])
    .where('users.id', '=', userId)
    .executeTakeFirstOrThrow();
  return { name: git_name ?? name, email: git_email ?? email, chosen: git_name !== null };
}

export async function setGitIdentity(
  tx: Tx,
  { userId, orgId }: Membership,
  { name, email }: Pick<GitIdentity, 'name' | 'email'>,
): Promise<void> {
  await tx
    .updateTable('homes')
    .set({ git_name: name, git_email: email })
    .where((where) => where.and({ user_id: userId, org_id: orgId }))
    .execute();
}
