// Lent logins in the store, and the runs that use them.
import { PROFILES, type ProfileName } from '../../../../common/agents/profiles.ts';
import { AetherError } from '../../../../common/errors.ts';
import type { Loan } from '../../../../common/operations/agent-setup.ts';
import type { Agent } from '../../../../common/operations/agents.ts';
import { homeIdOf, peopleOf, type Viewer } from '../../../access/index.ts';
import { type Db, iso, type Tables, type Tx } from '../../../platform/index.ts';
import type { Parts } from '../../parts.ts';
import { type RunRecord, record } from '../../records.ts';

export type RunLoan = Tables['run_loans'];

/** Those that the member has made or been given. */
export async function listLoans(db: Db, { userId, orgId }: Viewer): Promise<Loan[]> {
  const rows = await db
    .selectFrom('agent_loans')
    .selectAll()
    .where('org_id', '=', orgId)
    .where((where) => where.or([where('lender_id', '=', userId), where('borrower_id', '=', userId)]))
    .orderBy('id')
    .execute();
  const personOf = await peopleOf(
    db,
    rows.flatMap((row) => [row.lender_id, row.borrower_id]),
  );
  return rows.map((row) => ({
    id: row.id,
    profile: row.profile,
    lender: personOf(row.lender_id),
    borrower: personOf(row.borrower_id),
    createdAt: iso(row.created_at),
  }));
}

/** The grant that a run's use rests on, unless it has been revoked. */
export function grantOf(db: Db, loan: RunLoan): Promise<Tables['agent_loans'] | undefined> {
  return db
    .selectFrom('agent_loans')
    .innerJoin('resources', 'resources.org_id', 'agent_loans.org_id')
    .selectAll('agent_loans')
    .where('resources.id', '=', loan.run_id)
    .where('borrower_id', '=', loan.borrower_id)
    .where('lender_id', '=', loan.lender_id)
    .where('profile', '=', loan.profile)
    .executeTakeFirst();
}

/** A login is lent from the lender's home in the run's org. */
export function lendersHomeOf(db: Db, loan: RunLoan): Promise<string> {
  return homeIdOf(db, { userId: loan.lender_id, resourceId: loan.run_id });
}

export function notLent(profile: ProfileName): AetherError {
  return new AetherError('forbidden', `That member's ${PROFILES[profile].label} login is not lent to you.`, {
    remedy: 'Ask them to lend it on their Agents page, or launch a run on your own account.',
  });
}

/** For a run that is being launched. Its resource exists by now. */
export async function borrow(
  tx: Tx,
  { id, owner, agent }: { id: string; owner: Viewer; agent: Pick<Agent, 'profile'> & { builtIn?: boolean } },
  lenderId: string,
): Promise<void> {
  if (!agent.builtIn || !agent.profile) {
    throw new AetherError('invalid_input', 'Only a built-in coding agent runs on a lent login.', {
      remedy: 'Launch this one on your own account.',
    });
  }
  const loan = { run_id: id, profile: agent.profile, lender_id: lenderId, borrower_id: owner.userId };
  if (!(await grantOf(tx, loan))) throw notLent(agent.profile);
  await tx.insertInto('run_loans').values(loan).execute();
}

/** A run that has been handed over is on its new owner's own account. */
export function loanOf(db: Db, run: Pick<RunRecord, 'id' | 'owner_id'>): Promise<RunLoan | undefined> {
  const query = db.selectFrom('run_loans').selectAll();
  return query.where('run_id', '=', run.id).where('borrower_id', '=', run.owner_id).executeTakeFirst();
}

export async function lenderOf(db: Db, runId: string): Promise<string | undefined> {
  return (await db.selectFrom('run_loans').select('lender_id').where('run_id', '=', runId).executeTakeFirst())
    ?.lender_id;
}

/** What the run has done is published. Its copy of the login goes with its sandbox. */
export function stopBorrowing(
  parts: Parts,
  tx: Tx,
  { run_id, profile }: Pick<RunLoan, 'run_id' | 'profile'>,
): Promise<boolean> {
  return record(parts, tx, run_id, {
    event: { type: 'stop-requested', how: 'killed' },
    also: {
      problem: `The run was stopped, because its ${PROFILES[profile].label} login is no longer lent.`,
      remedy: 'What it had done is on its branch. Launch a run from there on your own account.',
    },
  });
}
