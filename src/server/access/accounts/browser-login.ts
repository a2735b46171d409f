// `aether login` through the browser: the terminal asks, a member allows it, and the terminal collects a token.
import { randomInt } from 'node:crypto';
import { AetherError } from '../../../common/errors.ts';
import { DONE } from '../../../common/operations/fields.ts';
import { operations } from '../../../common/operations/index.ts';
import {
  digestOf,
  type Handler,
  implement,
  implementPublic,
  MEMBER,
  MINUTE,
  type Migration,
  newSecret,
  type Platform,
  primary,
  required,
  spend,
} from '../../platform/index.ts';
import { isInBrowser, issueCredential } from './credentials.ts';

declare module '../../platform/index.ts' {
  interface Tables {
    login_requests: {
      secret_digest: string;
      code: string;
      name: string;
      address: string;
      expires_at: number;
      /** The sign-in that allowed it. Ending that one takes the answer back. */
      allowed_by: string | null;
    };
  }
}

export const loginMigration: Migration = {
  name: 'access/16-login-requests',
  up: ({ schema }) =>
    schema
      .createTable('login_requests')
      .addColumn('secret_digest', 'text', primary)
      .addColumn('code', 'text', (column) => required(column).unique())
      .addColumn('name', 'text', required)
      .addColumn('address', 'text', required)
      .addColumn('expires_at', 'bigint', required)
      .addColumn('allowed_by', 'text', (column) => column.references('credentials.id').onDelete('cascade'))
      .execute(),
};

const LIFE_MS = 10 * MINUTE;
/** Without vowels, so that no code spells a word. */
const LETTERS = 'BCDFGHJKLMNPQRSTVWXZ';
const { sessions } = operations;

function newCode(): string {
  const part = (): string => Array.from({ length: 4 }, () => LETTERS[randomInt(LETTERS.length)]).join('');
  return [part(), part(), part()].join('-');
}

function gone(): AetherError {
  return new AetherError('link_expired', 'This login has been refused, has expired or is done already.', {
    remedy: 'Run `aether login` again.',
  });
}

export function browserLoginHandlers(platform: Platform): Handler[] {
  return [...terminalHandlers(platform), ...answerHandlers(platform)];
}

function terminalHandlers({ store, counters, now }: Platform): Handler[] {
  return [
    implementPublic(sessions.startLogin, {
      async run({ input: { name }, address, origin }) {
        await spend(counters, { key: `login:${address}`, most: 60, windowMs: LIFE_MS, of: 'logins' });
        const [secret, code] = [newSecret(), newCode()];
        const row = { secret_digest: digestOf(secret), code, name, address, expires_at: now() + LIFE_MS };
        await store.transact((tx) => tx.insertInto('login_requests').values(row).execute());
        return { secret, code, url: `${origin}/cli-login#${code}` };
      },
    }),

    implementPublic(sessions.collectLogin, {
      async run({ input }) {
        const digest = digestOf(input.secret);
        const { name, userId, orgId, bound_to_org } = await store.db
          .selectFrom('login_requests as request')
          .leftJoin('credentials', 'credentials.id', 'allowed_by')
          .select(['request.name', 'user_id as userId', 'org_id as orgId', 'bound_to_org'])
          .where('request.secret_digest', '=', digest)
          .where('request.expires_at', '>', now())
          .executeTakeFirstOrThrow(gone);
        if (!userId || !orgId) return { token: null };
        return store.transact(async (tx) => {
          await tx
            .deleteFrom('login_requests')
            .where('secret_digest', '=', digest)
            .returning('code')
            .executeTakeFirstOrThrow(gone);
          const member = { userId, orgId, boundToOrg: bound_to_org === 1 };
          return { token: (await issueCredential(tx, member, { kind: 'token', name }, now())).secret };
        });
      },
    }),
  ];
}

function answerHandlers({ store, now }: Platform): Handler[] {
  return [
    implement(sessions.inspectLogin, {
      effect: 'read',
      needs: () => MEMBER,
      async run({ input, address }) {
        const request = await store.db
          .selectFrom('login_requests')
          .select(['name', 'address'])
          .where('code', '=', input.code)
          .where('allowed_by', 'is', null)
          .where('expires_at', '>', now())
          .executeTakeFirstOrThrow(gone);
        return { ...request, isFromHere: request.address === address };
      },
    }),

    implement(sessions.answerLogin, {
      effect: 'write',
      needs: () => MEMBER,
      run: ({ input: { code, allow }, caller, transact, audit }) =>
        transact(async (tx) => {
          if (allow && !(await isInBrowser(tx, caller)))
            throw new AetherError('forbidden', 'Only a browser sign-in can allow a login.');
          const request = await tx
            .updateTable('login_requests')
            .set(allow ? { allowed_by: caller.credentialId } : { expires_at: 0 })
            .where('code', '=', code)
            .where('allowed_by', 'is', null)
            .where('expires_at', '>', now())
            .returning(['name', 'address'])
            .executeTakeFirstOrThrow(gone);
          audit({ ...request, allow });
          return DONE;
        }),
    }),
  ];
}
