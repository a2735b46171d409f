// The name and address that a person's commits carry.
import type { GitIdentity } from '../../../common/operations/github.ts';
import { type Db, type Migration, ownedBy, primary, required, type Tx } from '../../platform/index.ts';

declare module '../../platform/index.ts' {
  interface Tables {
    git_identities: { user_id: string; name: string; email: string };
  }
}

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
export async function gitIdentityOf(db: Db, userId: string): Promise<GitIdentity> {
  const { gitName, gitEmail, name, email } = await db
    .selectFrom('users')
    .leftJoin('git_identities as git', 'git.user_id', 'users.id')
    .select(['users.name', 'users.email', 'git.name as gitName', 'git.email as gitEmail'])
    .where('users.id', '=', userId)
    .executeTakeFirstOrThrow();
  return { name: gitName ?? name, email: gitEmail ?? email, chosen: gitName !== null };
}

export async function setGitIdentity(
  tx: Tx,
  userId: string,
  { name, email }: Pick<GitIdentity, 'name' | 'email'>,
): Promise<void> {
  await tx
    .insertInto('git_identities')
    .values({ user_id: userId, name, email })
    .onConflict((conflict) => conflict.column('user_id').doUpdateSet({ name, email }))
    .execute();
}
