// One-time links that act on an account. The secret follows `#`, and only its digest is stored.
import { AetherError } from '../../../common/errors.ts';
import {
  DAY,
  type Db,
  digestOf,
  HOUR,
  MINUTE,
  type Migration,
  newSecret,
  ownedBy,
  type Platform,
  primary,
  required,
  type Tx,
} from '../../platform/index.ts';

const KINDS = {
  /** Sets a password, and proves the address that it was mailed to. */
  mailed_reset: { path: '/reset-password', lifeMs: HOUR },
  /** Sets a password that opens only `org_id`, whose admin made it. */
  org_reset: { path: '/reset-password', lifeMs: HOUR },
  platform_reset: { path: '/reset-password', lifeMs: HOUR },
  proof: { path: '/prove-address', lifeMs: DAY },
  /** Carries a sign-in to the host of `org_id`. */
  entry: { path: '/enter', lifeMs: 2 * MINUTE },
};

type Kind = keyof typeof KINDS;

export interface Ticket {
  kind: Kind;
  user_id: string;
  org_id?: string | null | undefined;
  created_by?: string | null | undefined;
}

declare module '../../platform/index.ts' {
  interface Tables {
    tickets: {
      secret_digest: string;
      kind: Kind;
      user_id: string;
      org_id: string | null;
      created_by: string | null;
      expires_at: number;
    };
  }
}

export const ticketMigration: Migration = {
  name: 'access/15-tickets',
  up: ({ schema }) =>
    schema
      .createTable('tickets')
      .addColumn('secret_digest', 'text', primary)
      .addColumn('kind', 'text', required)
      .addColumn('user_id', 'text', ownedBy('users.id'))
      .addColumn('org_id', 'text')
      .addColumn('created_by', 'text')
      .addColumn('expires_at', 'bigint', required)
      .execute(),
};

/** Gives the link, from the server's root. */
export async function issueTicket({ now }: Platform, tx: Tx, ticket: Ticket): Promise<string> {
  const secret = newSecret();
  const { path, lifeMs } = KINDS[ticket.kind];
  await tx
    .insertInto('tickets')
    .values({ ...ticket, secret_digest: digestOf(secret), expires_at: now() + lifeMs })
    .execute();
  return `${path}#${secret}`;
}

export function findTicket(db: Db, secret: string, now: number): Promise<{ email: string }> {
  return db
    .selectFrom('tickets')
    .innerJoin('users', 'users.id', 'user_id')
    .select('email')
    .where('secret_digest', '=', digestOf(secret))
    .where('expires_at', '>', now)
    .executeTakeFirstOrThrow(deadTicket);
}

export function spendTicket({ now }: Platform, tx: Tx, secret: string, kinds: Kind[]): Promise<Ticket> {
  return tx
    .deleteFrom('tickets')
    .where('secret_digest', '=', digestOf(secret))
    .where('kind', 'in', kinds)
    .where('expires_at', '>', now())
    .returningAll()
    .executeTakeFirstOrThrow(deadTicket);
}

export function deadTicket(): AetherError {
  return new AetherError('link_expired', 'This link has been used or has expired.', {
    remedy: 'Ask for a new one.',
  });
}
