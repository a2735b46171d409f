// Which home is a member's. An account has one in each org, so that nothing passes between orgs through it.
import { sql } from 'kysely';
import { newId } from '../../../common/ids.ts';
import { type Db, type Migration, ownedBy, primary, type Tx } from '../../platform/index.ts';
import type { Membership } from './credentials.ts';

declare module '../../platform/index.ts' {
  interface Tables {
    /** It outlasts the membership, for the member's return. */
    homes: {
      /** Names its folder, its caches and its environment. An account's first home has the account's id. */
      id: string;
      user_id: string;
      org_id: string;
      /** What the member has chosen for their commits. */
      git_name: string | null;
      git_email: string | null;
    };
  }
}

/** A member, by their org or by anything in it. */
type Resident = Membership | { userId: string; resourceId: string };

export async function homeIdOf(db: Db, member: Resident): Promise<string> {
  const org =
    'orgId' in member
      ? member.orgId
      : db.selectFrom('resources').select('org_id').where('id', '=', member.resourceId);
  const home = db.selectFrom('homes').select('id').where('user_id', '=', member.userId);
  return (await home.where('org_id', '=', org).executeTakeFirstOrThrow()).id;
}

/** Someone who was removed and returns has theirs already. */
export async function addHome(tx: Tx, { userId, orgId }: Membership, now: number): Promise<void> {
  // The second is passed over unless the first one's id was taken, by a home in another org.
  for (const id of [userId, newId(now)]) {
    await tx
      .insertInto('homes')
      .values({ id, user_id: userId, org_id: orgId })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
}

/**
 * Each membership, past ones too, has left a home folder in the library. The home that bears the account's id goes
 * to the org that it joined first among those it is still in, or else to the last that was new to it.
 */
export const homeMigration: Migration = {
  name: 'access/18-homes',
  async up(tx): Promise<void> {
    await tx.schema
      .createTable('homes')
      .addColumn('id', 'text', primary)
      .addColumn('user_id', 'text', ownedBy('users.id'))
      .addColumn('org_id', 'text', ownedBy('orgs.id'))
      .addColumn('git_name', 'text')
      .addColumn('git_email', 'text')
      .addUniqueConstraint('homes_by_member', ['user_id', 'org_id'])
      .execute();
    await tx.schema.createIndex('homes_by_org').on('homes').column('org_id').execute();
    await sql`insert into homes (id, user_id, org_id, git_name, git_email)
      select
        case row_number() over (
          partition by folder.owner_id order by members.joined_at nulls last, folder.id desc
        ) when 1 then folder.owner_id else folder.id end,
        folder.owner_id, folder.org_id, git.name, git.email
      from resources as folder
      left join members on members.org_id = folder.org_id and members.user_id = folder.owner_id
      left join git_identities as git on git.user_id = folder.owner_id
      where folder.is_home = 1`.execute(tx);
    await tx.schema.dropTable('git_identities').execute();
  },
};
