import { operations } from '../../../src/common/operations/index.ts';
import { issueTicket } from '../../../src/server/access/index.ts';
import { mailedLink, secretOf } from '../../support/accounts.ts';
import { addMember, PASSWORD } from '../../support/people.ts';
import { example, type World } from '../example.ts';

const { auth, account, members, sessions, platform } = operations;

const sessionOf = ({ cookie }) => cookie.split('=')[1];
const login = ({ admin }: World) => admin.api.sessions.startLogin({ name: 'Terminal' });
const emptyOrg = async ({ admin }: World) => (await admin.api.orgs.create({ name: 'Empty' })).id;
const resetSecret = async ({ admin }: World) =>
  secretOf(await admin.api.members.resetLink({ id: (await addMember(admin)).id }));

export const examples = [
  example(auth.register, async ({ admin }) => {
    await admin.api.platform.configure({ registrationOpen: true });
    return {
      input: { name: 'Founder', email: 'founder@example.com', password: PASSWORD, orgName: 'Own' },
      allowed: 'anyone',
    };
  }),
  ...[members.holdings, members.resetLink].map((operation) =>
    example(operation, async ({ member }) => ({ input: { id: member.id }, allowed: 'orgAdmin' })),
  ),
  example(account.changePassword, async () => ({
    input: { current: PASSWORD, password: PASSWORD },
    allowed: 'member',
  })),
  example(account.requestReset, async () => ({ input: { email: 'nobody@example.com' }, allowed: 'anyone' })),
  example(account.inspectLink, async (world) => ({
    input: { secret: await resetSecret(world) },
    allowed: 'anyone',
  })),
  example(account.resetPassword, async (world) => ({
    input: { secret: await resetSecret(world), password: PASSWORD },
    allowed: 'anyone',
  })),
  ...[account.requestProof, sessions.list, sessions.revokeOthers].map((operation) =>
    example(operation, async () => ({ input: {}, allowed: 'member' })),
  ),
  example(account.prove, async ({ admin, smtp }) => {
    const person = await addMember(admin);
    const secret = secretOf(await mailedLink(smtp, person.email, () => person.api.account.requestProof({})));
    return { input: { secret }, allowed: 'member', session: sessionOf(person) };
  }),

  example(sessions.revoke, async ({ admin }) => {
    await admin.api.auth.signIn({ email: admin.email, password: PASSWORD, orgId: admin.org.id });
    return { input: { id: (await admin.api.sessions.list({})).items[0].id }, allowed: 'owner' };
  }),
  example(sessions.switchOrg, async ({ admin }) => ({
    input: { orgId: admin.org.id },
    allowed: 'member',
    session: sessionOf(await addMember(admin)),
  })),
  example(sessions.enter, async ({ server: { platform }, member }) => {
    const ticket = { kind: 'entry', user_id: member.id, org_id: member.org.id } as const;
    const path = await platform.store.transact((tx) => issueTicket(platform, tx, ticket));
    return { input: { secret: path.split('#')[1] }, allowed: 'anyone' };
  }),
  example(sessions.startLogin, async () => ({ input: { name: 'Terminal' }, allowed: 'anyone' })),
  example(sessions.inspectLogin, async (world) => ({
    input: { code: (await login(world)).code },
    allowed: 'member',
  })),
  example(sessions.answerLogin, async (world) => ({
    input: { code: (await login(world)).code, allow: false },
    allowed: 'member',
  })),
  example(sessions.collectLogin, async (world) => ({
    input: { secret: (await login(world)).secret },
    allowed: 'anyone',
  })),

  ...[platform.orgs, platform.users, platform.settings, platform.configure].map((operation) =>
    example(operation, async () => ({ input: {}, allowed: 'platformAdmin' })),
  ),
  example(platform.setSlug, async (world) => ({
    input: { id: await emptyOrg(world), slug: 'chosen' },
    allowed: 'platformAdmin',
  })),
  example(platform.inviteAdmin, async (world) => ({
    input: { id: await emptyOrg(world) },
    allowed: 'platformAdmin',
  })),
  example(platform.setAdmin, async ({ member }) => ({
    input: { id: member.id, on: false },
    allowed: 'platformAdmin',
  })),
  example(platform.resetLink, async ({ member }) => ({ input: { id: member.id }, allowed: 'platformAdmin' })),
];
