// People whom a provider knows, and who wait for an admin. They have no account until then.
import { AetherError, notFound } from '../../common/errors.ts';
import { newId } from '../../common/ids.ts';
import { DONE } from '../../common/operations/fields.ts';
import { operations } from '../../common/operations/index.ts';
import { applyStaged, NOBODY } from '../access/index.ts';
import { type Handler, implement, iso, ORG_ADMIN, type Tx } from '../platform/index.ts';
import { accountOf, addressOf, enrol, type Visitor } from './accounts.ts';
import type { Parts } from './parts.ts';
import type { Person } from './protocol.ts';

const MOST_WAITING = 500;

interface Applicant extends Person {
  email: string;
  claim: Visitor['claim'];
}

export function askToJoin({ platform, gate }: Parts, visitor: Visitor, orgId: string): Promise<void> {
  const { subject, name, label, verified } = visitor.person;
  const applicant: Applicant = {
    subject,
    name,
    label,
    verified,
    email: addressOf(visitor),
    claim: visitor.claim,
  };
  const key = { org_id: orgId, provider_id: visitor.provider.id, subject };
  const asked = { person: JSON.stringify(applicant), asked_at: platform.now() };
  return platform.store.transact(async (tx) => {
    await tx
      .insertInto('sso_newcomers')
      .values({ id: newId(), ...key, ...asked })
      .onConflict((conflict) => conflict.columns(['provider_id', 'org_id', 'subject']).doUpdateSet(asked))
      .execute();
    const waiting = await tx.selectFrom('sso_newcomers').select('id').where('org_id', '=', orgId).execute();
    if (waiting.length > MOST_WAITING)
      throw new AetherError('conflict', 'Too many people are waiting to join.', {
        remedy: 'Ask an admin for an invite link.',
      });
    await gate.audit(tx, {
      actor: { userId: NOBODY, orgId, adminMode: false },
      operation: 'newcomers.ask',
      outcome: 'done',
      details: { provider: visitor.provider.name, as: label },
    });
  });
}

export function newcomerHandlers({ platform }: Parts): Handler[] {
  const { newcomers } = operations;
  return [
    implement(newcomers.list, {
      effect: 'read',
      needs: () => ORG_ADMIN,
      async run({ caller }) {
        const rows = await platform.store.db
          .selectFrom('sso_newcomers')
          .innerJoin('sso_providers', 'sso_providers.id', 'provider_id')
          .select(['sso_newcomers.id', 'name as provider', 'person', 'asked_at'])
          .where('org_id', '=', caller.orgId)
          .orderBy('sso_newcomers.id')
          .execute();
        const items = rows.map(({ id, provider, person, asked_at }) => {
          const { name, email, verified }: Applicant = JSON.parse(person);
          return { id, name, email, verified, provider, askedAt: iso(asked_at) };
        });
        return { items };
      },
    }),

    implement(newcomers.approve, {
      effect: 'write',
      needs: () => ORG_ADMIN,
      run: ({ input, caller: { orgId }, transact, audit }) =>
        transact(async (tx) => {
          const visitor = await take(tx, input.id, orgId);
          const { email } = visitor.person;
          audit({ email, provider: visitor.provider.name });
          const account = await accountOf(tx, visitor);
          if (account?.isContested && !visitor.claim)
            throw new AetherError('conflict', `${email} has got an account since they asked.`, {
              remedy: 'Have them sign in again.',
            });
          const userId = await enrol(platform, tx, visitor, { account, orgId });
          // The admin has seen this address, and has taken it to be theirs.
          if (!account) await applyStaged(platform, tx, { userId, orgId });
          audit({ targetId: userId });
          return DONE;
        }),
    }),

    implement(newcomers.decline, {
      effect: 'destroy',
      needs: () => ORG_ADMIN,
      run: ({ input, caller, transact, audit }) =>
        transact(async (tx) => {
          audit({ name: (await take(tx, input.id, caller.orgId)).person.email });
          return DONE;
        }),
    }),
  ];
}

async function take(tx: Tx, id: string, orgId: string): Promise<Visitor & { person: Applicant }> {
  const row = await tx
    .deleteFrom('sso_newcomers')
    .where((where) => where.and({ id, org_id: orgId }))
    .returning(['provider_id', 'person'])
    .executeTakeFirstOrThrow(() => notFound('newcomer'));
  const provider = await tx
    .selectFrom('sso_providers')
    .selectAll()
    .where('id', '=', row.provider_id)
    .executeTakeFirstOrThrow();
  const person: Applicant = JSON.parse(row.person);
  return { provider, person, claim: person.claim };
}
