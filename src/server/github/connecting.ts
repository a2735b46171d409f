// The device login. gh waits for it in the member's environment, and a job looks in on it until it has ended.
import { setTimeout as pause } from 'node:timers/promises';
import { AetherError } from '../../common/errors.ts';
import { newId } from '../../common/ids.ts';
import { callerFor, homeIdOf } from '../access/index.ts';
import { type Call, type Job, MINUTE, publicError, type Tx } from '../platform/index.ts';
import { readLogin } from './accounts.ts';
import { type Home, type LoginProgress, openHome } from './home.ts';
import type { Parts } from './parts.ts';
import { setUp, usableLogin } from './setting-up.ts';

const CODE_LIFE_MS = 15 * MINUTE;
const CODE_WAIT = { looks: 300, pauseMs: 100 };
const LOOK_EVERY_MS = 1000;
const TRY_AGAIN = 'Connect again, for a new code.';

interface Attempt {
  id: string;
  userId: string;
  orgId: string;
}

export class Connecting {
  readonly #parts: Parts;
  readonly job: Job<Attempt> = {
    kind: 'github.follow-login',
    run: (attempt, signal) => this.#follow(attempt, signal),
  };

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Finishes at once if gh is logged in. Otherwise a login waits afterwards: a new one, or the one that did before. */
  async connect({ caller, signal, transact, audit }: Call): Promise<void> {
    const parts = this.#parts;
    const { userId, orgId } = caller;
    const earlier = await readLogin(parts, caller);
    if (earlier && !earlier.failure) return;
    const homeId = await homeIdOf(parts.platform.store.db, caller);
    const home = await openHome(parts, caller, signal);
    await home.requirePrograms();
    const login = await usableLogin(parts, home, signal);
    if (login) {
      const store = await setUp(parts, home, caller, login);
      audit({ account: login.user.login });
      return transact(async (tx) => {
        await tx.deleteFrom('github_logins').where('home_id', '=', homeId).execute();
        await store(tx);
      });
    }
    const id = newId();
    const fields = {
      id,
      ...(await this.#begin(home, id)),
      expires_at: parts.platform.now() + CODE_LIFE_MS,
      failure: null,
    };
    await transact(async (tx) => {
      await tx
        .insertInto('github_logins')
        .values({ home_id: homeId, ...fields })
        .onConflict((conflict) => conflict.column('home_id').doUpdateSet(fields))
        .execute();
      await parts.platform.jobs.enqueue(tx, this.job, { id, userId, orgId }, LOOK_EVERY_MS);
    });
  }

  async disconnect({ caller, signal, transact }: Call): Promise<void> {
    const login = await transact(async (tx) => {
      const own = ['home_id', '=', await homeIdOf(tx, caller)] as const;
      await tx
        .deleteFrom('github_accounts')
        .where(...own)
        .execute();
      return tx
        .deleteFrom('github_logins')
        .where(...own)
        .returning('id')
        .executeTakeFirst();
    });
    const home = await openHome(this.#parts, caller, signal);
    if (login) await home.endLogin(login.id);
    await home.logOut();
  }

  async #begin(home: Home, id: string): Promise<{ code: string; url: string }> {
    const { site } = this.#parts;
    await home.beginLogin(id);
    let progress: LoginProgress | undefined;
    for (let looks = 0; looks < CODE_WAIT.looks && progress?.succeeded === undefined; looks++) {
      await pause(CODE_WAIT.pauseMs);
      progress = await home.progressOf(id);
      // What a sandbox says must not send the member to another site.
      if (progress.code && progress.url) return { code: progress.code, url: `${site.url}/login/device` };
    }
    await home.endLogin(id);
    throw new AetherError(
      'connection_failed',
      `gh could not begin a login to ${site.host}: ${progress?.said}.`,
      {
        remedy: `Check that your environment can reach ${site.host}. One on a private network must be in the server's AETHER_ALLOWED_HOSTS.`,
      },
    );
  }

  async #follow(attempt: Attempt, signal: AbortSignal): Promise<void> {
    const { store, jobs, log } = this.#parts.platform;
    let next: (tx: Tx) => Promise<unknown>;
    try {
      const save = await this.#look(attempt, signal);
      next = async (tx) => {
        if (save === 'waiting') return jobs.enqueue(tx, this.job, attempt, LOOK_EVERY_MS);
        // The member may have cancelled meanwhile.
        const ended = await tx
          .deleteFrom('github_logins')
          .where('id', '=', attempt.id)
          .returning('id')
          .execute();
        if (ended.length > 0) await save?.(tx);
      };
    } catch (thrown) {
      signal.throwIfAborted();
      const { message, remedy } = publicError(thrown, log);
      const failure = JSON.stringify({ message, remedy });
      next = (tx) => tx.updateTable('github_logins').set({ failure }).where('id', '=', attempt.id).execute();
    }
    await store.transact(next);
  }

  /** Gives what stores the account, or nothing if the login is no longer wanted. */
  async #look(
    attempt: Attempt,
    signal: AbortSignal,
  ): Promise<'waiting' | ((tx: Tx) => Promise<void>) | undefined> {
    const parts = this.#parts;
    const { store, now } = parts.platform;
    const row = await readLogin(parts, attempt);
    const caller = await callerFor(store.db, attempt);
    if (!caller || row?.id !== attempt.id) return undefined;
    const home = await openHome(parts, caller, signal);
    const { succeeded, said } = await home.progressOf(attempt.id);
    if (succeeded === undefined && now() < row.expires_at) return 'waiting';
    if (!succeeded) {
      await home.endLogin(attempt.id);
      throw new AetherError('connection_failed', causeOf(succeeded === undefined ? 'expired' : said), {
        remedy: TRY_AGAIN,
      });
    }
    const login = await usableLogin(parts, home, signal);
    if (!login) {
      throw new AetherError(
        'connection_failed',
        'The login may not read repositories and add signing keys.',
        {
          remedy: 'Connect again, and grant all that GitHub asks for.',
        },
      );
    }
    const save = await setUp(parts, home, caller, login);
    return async (tx) => {
      await save(tx);
      await parts.gate.audit(tx, {
        actor: caller,
        operation: 'github.connect',
        outcome: 'done',
        details: { account: login.user.login },
      });
    };
  }
}

function causeOf(said: string): string {
  if (said.includes('access_denied')) return 'The login was declined on GitHub.';
  if (/expired|timed out|deadline exceeded/.test(said)) return 'The code expired before it was entered.';
  return `The login did not finish: ${said}.`;
}
