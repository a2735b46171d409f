import * as z from 'zod';
import { email, link, me, newPassword, secret, slug } from './accounts.ts';
import { noun } from './contract.ts';
import { done, id, idOf, listOf, name, noInput, pageFields, pageOf, person, timestamp } from './fields.ts';

const account = noun('account', {
  changePassword: {
    route: 'PUT /account/password',
    summary: 'Change your password, and end your other sign-ins',
    input: z.object({ current: z.string().max(1024), password: newPassword }),
    output: done,
    cli: false,
  },
  requestReset: {
    route: 'POST /account/request-reset',
    summary:
      'Mail a link that sets a new password. The answer is the same whether or not there is an account',
    input: z.object({ email }),
    output: done,
    cli: { args: ['email'] },
  },
  inspectLink: {
    route: 'POST /account/inspect-link',
    summary: 'Show whose account a one-time link is for',
    input: z.object({ secret }),
    output: z.object({ email: z.string() }),
    cli: false,
  },
  resetPassword: {
    route: 'POST /account/reset-password',
    summary: 'Set a password by a link, end every sign-in, and sign this browser in',
    input: z.object({ secret, password: newPassword }),
    output: z.object({ signedIn: z.boolean().describe('False for an account that is in no org') }),
    cli: false,
  },
  requestProof: {
    route: 'POST /account/request-proof',
    summary: 'Mail yourself a link that proves your address',
    input: noInput,
    output: done,
  },
  prove: {
    route: 'POST /account/prove',
    summary: 'Prove your address with the link that was mailed to it',
    input: z.object({ secret }),
    output: done,
    cli: false,
  },
});

const session = z.object({
  id,
  name: z.string().describe('The browser, as it named itself'),
  orgName: z.string(),
  address: z.string().nullable().describe('The network address that it was made from'),
  current: z.boolean(),
  createdAt: timestamp,
  lastUsedAt: timestamp.nullable(),
});
export type SignIn = z.infer<typeof session>;

const code = z.string().trim().toUpperCase().max(20).describe('What the terminal shows');

const sessions = noun('sessions', {
  list: {
    route: 'GET /sessions',
    summary: 'List your browser sign-ins. A token sees those of its own org',
    input: noInput,
    output: listOf(session),
  },
  revoke: {
    route: 'DELETE /sessions/{id}',
    summary: 'End one of your sign-ins',
    input: z.object({ id }),
    output: done,
  },
  revokeOthers: {
    route: 'POST /sessions/revoke-others',
    summary: 'End all your sign-ins but the one that makes this call',
    input: noInput,
    output: done,
  },
  switchOrg: {
    route: 'POST /sessions/switch-org',
    summary: 'Take a browser to another of your orgs',
    input: z.object({ orgId: id }),
    output: z.object({ url: z.string().describe('Where the browser goes next') }),
    cli: false,
  },
  enter: {
    route: 'POST /sessions/enter',
    summary: "Sign a browser in at an org's subdomain, by the link that switching gave",
    input: z.object({ secret }),
    output: me,
    cli: false,
  },
  startLogin: {
    route: 'POST /sessions/start-login',
    summary: 'Ask for a personal token, which a member then allows in their browser',
    input: z.object({ name }),
    output: z.object({ secret: z.string(), code: z.string(), url: z.string() }),
    cli: false,
  },
  inspectLogin: {
    route: 'POST /sessions/inspect-login',
    summary: 'Show what asks for a token',
    input: z.object({ code }),
    output: z.object({ name: z.string(), address: z.string(), isFromHere: z.boolean() }),
    cli: false,
  },
  answerLogin: {
    route: 'POST /sessions/answer-login',
    summary: 'Allow or refuse a request for a token, from a browser',
    input: z.object({ code, allow: z.boolean() }),
    output: done,
    cli: false,
  },
  collectLogin: {
    route: 'POST /sessions/collect-login',
    summary: 'Fetch the token once it has been allowed',
    input: z.object({ secret }),
    output: z.object({ token: z.string().nullable().describe('Null while nobody has answered') }),
    cli: false,
  },
});

const org = z.object({
  id,
  name: z.string(),
  slug: z.string(),
  url: z.string().nullable().describe('Null without a base domain'),
  members: z.int(),
  createdAt: timestamp,
});
export type PlatformOrg = z.infer<typeof org>;

const user = person.extend({
  platformAdmin: z.boolean(),
  emailProven: z.boolean(),
  orgs: z.array(z.string()),
  createdAt: timestamp,
});
export type PlatformUser = z.infer<typeof user>;

const changeable = z.object({
  motd: z.string().trim().max(500).describe('Shown to every member, as plain text. Empty for none'),
  registrationOpen: z.boolean().describe('Whether anyone may create an account, with an org of its own'),
  allowedHosts: z
    .array(z.string().trim().max(253))
    .max(500)
    .describe('Private hosts, addresses and CIDR ranges that every member and sandbox may reach'),
});
const settings = changeable.extend({
  configuredHosts: z.array(z.string()).describe('AETHER_ALLOWED_HOSTS, which apply as well'),
});
export type PlatformSettings = z.infer<typeof settings>;

const search = z.string().max(200).optional().describe('Words that each must have');
const userId = idOf('user');
const orgId = idOf('org');

const platform = noun('platform', {
  orgs: {
    route: 'GET /platform/orgs',
    summary: 'List all orgs on this server',
    input: z.object({ search, ...pageFields }),
    output: pageOf(org),
    cli: { columns: ['id', 'name', 'slug', 'members'] },
  },
  setSlug: {
    route: 'PUT /platform/orgs/{id}/slug',
    summary: "Change an org's subdomain. Links to the old one stop working",
    input: z.object({ id: orgId, slug }),
    output: done,
    cli: { args: ['slug'] },
  },
  inviteAdmin: {
    route: 'POST /platform/orgs/{id}/invite',
    summary: 'Make another link for the first admin of an org that nobody has joined',
    input: z.object({ id: orgId }),
    output: z.object({ link }),
  },
  users: {
    route: 'GET /platform/users',
    summary: 'List all accounts on this server',
    input: z.object({ search, ...pageFields }),
    output: pageOf(user),
    cli: { columns: ['id', 'email', 'name', 'platformAdmin', 'emailProven'] },
  },
  setAdmin: {
    route: 'PUT /platform/users/{id}/admin',
    summary: 'Make someone a platform admin, or no longer one',
    input: z.object({ id: userId, on: z.boolean().describe('Whether they have the flag') }),
    output: done,
  },
  resetLink: {
    route: 'POST /platform/users/{id}/reset-link',
    summary: "Make a link that sets any account's password",
    input: z.object({ id: userId }),
    output: z.object({ link }),
  },
  settings: {
    route: 'GET /platform/settings',
    summary: "Show the server's message of the day, registration and allowed hosts",
    input: noInput,
    output: settings,
  },
  configure: {
    route: 'PATCH /platform/settings',
    summary: "Change the server's message of the day, registration or allowed hosts",
    input: changeable.partial(),
    output: settings,
  },
});

export const administrationOperations = { account, sessions, platform };
