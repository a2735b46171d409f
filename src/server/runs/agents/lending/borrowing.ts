// A run on a lent login. The server carries the login between two sandboxes, so neither sees the other's home.
import { setTimeout as delay } from 'node:timers/promises';
import { LENDING, loginIn, parseLogin, renewed } from '../../../../common/agents/logins.ts';
import { PROFILES } from '../../../../common/agents/profiles.ts';
import { AetherError, hasCode } from '../../../../common/errors.ts';
import { peopleOf } from '../../../access/index.ts';
import { MINUTE } from '../../../platform/index.ts';
import { Supervisor } from '../../../sandboxes/index.ts';
import { within } from '../../deadlines.ts';
import type { Parts } from '../../parts.ts';
import { readLaunch } from '../../records.ts';
import { onErrand } from '../setup/errands.ts';
import { lenderStanding, programsFor } from '../setup/readiness.ts';
import { copyFor } from './copies.ts';
import { grantOf, lendersHomeOf, notLent, type RunLoan, stopBorrowing } from './loans.ts';

const EXCHANGE_EVERY_MS = 1000;
const EXCHANGE_MS = 10_000;

export interface Use {
  notice: string;
  /** The copy of the lender's installation, if the run's sandbox lacks the program. */
  copy?: string;
}

/** Audits one attempt's use of the loan. The run's sandbox has started, with nothing of the lender's. */
export async function beginUse(parts: Parts, loan: RunLoan, signal: AbortSignal): Promise<Use> {
  const { store } = parts.platform;
  const { run_id: runId, lender_id: lenderId, profile } = loan;
  const grant = await grantOf(store.db, loan);
  if (!grant) throw notLent(profile);
  const account = `${(await peopleOf(store.db, [lenderId]))(lenderId).name}'s ${PROFILES[profile].label} login`;
  const homeId = await lendersHomeOf(store.db, loan);
  const standing = await lenderStanding(parts, homeId, profile, signal);
  if (!standing) {
    throw new AetherError('conflict', `${account} was not found.`, {
      remedy: `Ask them to run \`${PROFILES[profile].login}\` in their environment. A login behind a link is not lent.`,
    });
  }
  const programs = programsFor((await readLaunch(store.db, runId)).command, profile);
  const { inHome, inSystem } = await within(MINUTE, signal, (limit) =>
    new Supervisor(parts.runtime, runId).ask('survey', { programs, profiles: [] }, limit),
  );
  const lacking = programs.filter((program) => ![...inHome, ...inSystem].includes(program));
  const withInstallation = lacking.some((program) => standing.lendable.includes(program));
  await store.transact((tx) =>
    parts.gate.audit(tx, {
      actor: { userId: loan.borrower_id, orgId: grant.org_id, adminMode: false },
      operation: 'logins.use',
      outcome: 'done',
      targetId: runId,
      details: { loanId: grant.id, profile, lenderId, withInstallation },
    }),
  );
  if (!withInstallation) return { notice: `This run uses ${account}.` };
  const copy = await copyFor(parts, { homeId, profile }, standing.fingerprint, signal);
  return { notice: `This run uses ${account} and installation.`, copy };
}

/** Does `work`, which is given the agent's variables, while the run's copy of the login is kept in step. */
export async function whileBorrowing<Result>(
  parts: Parts,
  loan: RunLoan,
  signal: AbortSignal,
  work: (env: Record<string, string>, signal: AbortSignal) => Promise<Result>,
): Promise<Result | null> {
  const { store, log } = parts.platform;
  const borrower = new Supervisor(parts.runtime, loan.run_id);
  /** A loan also ends when either member leaves. */
  async function stands(): Promise<boolean> {
    if (await grantOf(store.db, loan)) return true;
    await store.transact((tx) => stopBorrowing(parts, tx, loan));
    return false;
  }
  return onErrand(parts, { homeOf: await lendersHomeOf(store.db, loan) }, signal, async (lender) => {
    const exchange = (gives: boolean): Promise<void> =>
      within(EXCHANGE_MS, signal, (limit) => exchangeLogin({ loan, lender, borrower, gives }, limit)).catch(
        (err: unknown) => {
          // A sandbox that answers, but cannot use the file, is no reason to end the run.
          if (!hasCode(err, 'git_failed')) throw err;
          log.debug({ err, run: loan.run_id }, 'could not pass a login on');
        },
      );
    let underWay = Promise.resolve();
    async function keepInStep(until: AbortSignal): Promise<never> {
      for (;;) {
        await delay(EXCHANGE_EVERY_MS, undefined, { signal: until });
        underWay = stands().then((isLent) => (isLent ? exchange(true) : undefined));
        await underWay;
      }
    }
    if (!(await stands())) return null;
    await exchange(true);
    const result = await within(null, signal, (until) =>
      Promise.race([work(LENDING[loan.profile]?.env ?? {}, until), keepInStep(until)]),
    );
    // Half way through an exchange, the run's token would pass for older than the lender's.
    await Promise.allSettled([underWay]);
    // Refreshing a token spends the one before, so the lender needs the last, however the run ended.
    await exchange(false).catch((err: unknown) => log.debug({ err }, "could not read a run's last login"));
    return result;
  });
}

interface Exchange {
  loan: RunLoan;
  lender: Supervisor;
  borrower: Supervisor;
  /** Whether the run is still to get what is new of the lender's. */
  gives: boolean;
}

/** If both have changed, the lender's wins. */
async function exchangeLogin(
  { loan: { profile }, lender, borrower, gives }: Exchange,
  signal: AbortSignal,
): Promise<void> {
  const { given, current } = await borrower.ask('borrowedLogin', { profile }, signal);
  const before = await lender.ask('readLogin', { profile }, signal);
  const own = parseLogin(before);
  // It is being written.
  if (before !== null && !own) return;
  const login = loginIn(profile, before) ?? '{}';
  if (login !== given) {
    if (gives) await borrower.ask('borrowLogin', { profile, login }, signal);
    return;
  }
  const theirs = parseLogin(loginIn(profile, current));
  if (!own || !theirs || before === null || current === null) return;
  const after = JSON.stringify(renewed(own, theirs), null, 2);
  const next = loginIn(profile, after) ?? '{}';
  if (next === login || !(await lender.ask('renewLogin', { profile, before, after }, signal))) return;
  await borrower.ask('borrowLogin', { profile, login: next, ifStill: current }, signal);
}
