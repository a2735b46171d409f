import { LENDING } from '../../../../common/agents/logins.ts';
import { PROFILES, type ProfileName } from '../../../../common/agents/profiles.ts';
import { AetherError, notFound } from '../../../../common/errors.ts';
import { newId } from '../../../../common/ids.ts';
import type { Loan } from '../../../../common/operations/agent-setup.ts';
import { DONE } from '../../../../common/operations/fields.ts';
import { operations } from '../../../../common/operations/index.ts';
import { LIVE_STATES } from '../../../../common/runs/states.ts';
import { callerFor } from '../../../access/index.ts';
import { type Db, type Handler, implement, MEMBER, type Tables } from '../../../platform/index.ts';
import type { Parts } from '../../parts.ts';
import { listLoans, stopBorrowing } from './loans.ts';

const { logins } = operations;

export function lendingHandlers(parts: Parts): Handler[] {
  const { platform, resources } = parts;
  return [
    implement(logins.lend, {
      effect: 'write',
      needs: () => MEMBER,
      async run({ input: { profile, memberId }, caller, transact, audit }) {
        const { userId, orgId } = caller;
        refuseIfUnlendable(profile);
        if (memberId === userId)
          throw new AetherError('invalid_input', 'Your own runs have your login already.');
        return transact(async (tx) => {
          if (!(await callerFor(tx, { userId: memberId, orgId }))) throw notFound('member');
          const grant = { org_id: orgId, profile, lender_id: userId, borrower_id: memberId };
          await tx
            .insertInto('agent_loans')
            .values({ id: newId(), created_at: platform.now(), ...grant })
            .onConflict((conflict) => conflict.doNothing())
            .execute();
          const loans = await listLoans(tx, caller);
          const loan = loans.find((one) => one.profile === profile && one.borrower.id === memberId) as Loan;
          audit({ targetId: memberId, loanId: loan.id, profile });
          return loan;
        });
      },
    }),

    implement(logins.list, {
      effect: 'read',
      needs: () => MEMBER,
      run: async ({ caller }) => ({ items: await listLoans(platform.store.db, caller) }),
    }),

    implement(logins.revoke, {
      effect: 'write',
      needs: () => MEMBER,
      run: ({ input: { id }, caller: { userId, orgId }, transact, audit }) =>
        transact(async (tx) => {
          // A launch holds this too, so none slips in between the revocation and the search for runs.
          await resources.lockTree(tx, orgId);
          const grant = await tx
            .deleteFrom('agent_loans')
            .where('id', '=', id)
            .where('org_id', '=', orgId)
            .where((where) => where.or([where('lender_id', '=', userId), where('borrower_id', '=', userId)]))
            .returningAll()
            .executeTakeFirstOrThrow(() => notFound('loan'));
          const { profile, lender_id: lenderId } = grant;
          const stoppedRuns = await liveRunsOn(tx, grant);
          for (const runId of stoppedRuns) await stopBorrowing(parts, tx, { run_id: runId, profile });
          audit({ targetId: grant.borrower_id, loanId: id, profile, lenderId, stoppedRuns });
          return DONE;
        }),
    }),
  ];
}

function refuseIfUnlendable(profile: ProfileName): void {
  if (LENDING[profile]) return;
  throw new AetherError(
    'invalid_input',
    `The login of ${PROFILES[profile].label} cannot be lent: it is in one database with your settings and history.`,
    { remedy: "To share a key, make it a secret variable in a workspace's settings." },
  );
}

async function liveRunsOn(db: Db, grant: Tables['agent_loans']): Promise<string[]> {
  const rows = await db
    .selectFrom('runs')
    .innerJoin('run_loans', 'run_loans.run_id', 'runs.id')
    .innerJoin('resources', 'resources.id', 'runs.id')
    .select('runs.id')
    .where('runs.state', 'in', LIVE_STATES)
    .where('resources.org_id', '=', grant.org_id)
    .where('resources.owner_id', '=', grant.borrower_id)
    .where('borrower_id', '=', grant.borrower_id)
    .where('lender_id', '=', grant.lender_id)
    .where('profile', '=', grant.profile)
    .execute();
  return rows.map(({ id }) => id);
}
