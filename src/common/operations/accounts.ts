import * as z from 'zod';
import { noun } from './contract.ts';
import { done, id, idOf, listOf, name, noInput, person, timestamp } from './fields.ts';

export const email = z.string().trim().toLowerCase().max(254).pipe(z.email('must be an email address'));
export const newPassword = z.string().min(8, 'must have at least 8 characters').max(1024);
const role = z.enum(['admin', 'member']);
export type Role = z.infer<typeof role>;

export const slug = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/, 'must be up to 63 letters, digits and inner hyphens')
  .describe("The org's subdomain, on a server that has a base domain");

const org = z.object({ id, name: z.string() });

export const me = person.extend({
  role,
  platformAdmin: z.boolean(),
  adminMode: z.boolean(),
  homeFolderId: id,
  org,
  otherOrgs: z.array(org).describe('Each needs a sign-in or token of its own'),
  boundToOrg: z.boolean().describe("Whether this sign-in came by a way that the org's admins control"),
  emailProven: z.boolean(),
  hasPassword: z.boolean(),
  motd: z.string().describe("The platform admin's message of the day; empty if there is none"),
});
export type Me = z.infer<typeof me>;

const credentials = {
  email,
  password: z.string().max(1024),
  orgId: id.optional().describe('For someone in several orgs; the one joined last unless given'),
};

const token = z.object({
  id,
  name: z.string(),
  createdAt: timestamp,
  lastUsedAt: timestamp.nullable(),
  expiresAt: timestamp.nullable(),
});
export type Token = z.infer<typeof token>;
const newToken = token.extend({ token: z.string().describe('Shown only this once') });

const auth = noun('auth', {
  status: {
    route: 'GET /auth/status',
    summary: 'Say whether the first admin is still to be created, and which release the server runs',
    input: noInput,
    output: z.object({
      setupNeeded: z.boolean(),
      version: z.string(),
      registrationOpen: z.boolean(),
      sendsMail: z.boolean(),
      orgName: z.string().nullable().describe('The org whose subdomain was asked'),
    }),
  },
  signIn: {
    route: 'POST /auth/sign-in',
    summary: 'Sign a browser in with a password',
    input: z.object(credentials),
    output: me,
    cli: false,
  },
  createToken: {
    route: 'POST /auth/token',
    summary: 'Exchange a password for a personal token',
    input: z.object({ ...credentials, name }),
    output: newToken,
    cli: false,
  },
  register: {
    route: 'POST /auth/register',
    summary: 'Create an account with an org of its own, and sign in, if the platform admin allows that',
    input: z.object({ name, email, password: newPassword, orgName: name }),
    output: me,
    cli: false,
  },
  signOut: {
    route: 'POST /auth/sign-out',
    summary: 'End the sign-in or token that makes this call',
    input: noInput,
    output: done,
    cli: false,
  },
  me: { route: 'GET /auth/me', summary: 'Show who you are signed in as', input: noInput, output: me },
  setName: {
    route: 'PUT /auth/name',
    summary: 'Change the name that others see, and that your runs commit under',
    input: z.object({ name }),
    output: me,
    cli: { args: ['name'] },
  },
  setAdminMode: {
    route: 'PUT /auth/admin-mode',
    summary: 'Turn admin mode on for an hour, or off: it opens every resource of the org, and is audited',
    input: z.object({ on: z.boolean() }),
    output: me,
  },
});

const invite = z.object({
  id,
  role,
  email: z.string().nullable(),
  uses: z.int(),
  maxUses: z.int(),
  createdAt: timestamp,
  expiresAt: timestamp,
});
export type Invite = z.infer<typeof invite>;
export const link = z.string().describe('Shown only this once. The secret is the part after `#`');
export const secret = z.string().min(1).max(200).describe('The part of the link after `#`');

const invites = noun('invites', {
  create: {
    route: 'POST /invites',
    summary: 'Make a link that lets someone join the org',
    input: z.object({
      role: role.default('member'),
      email: email.optional().describe('Let only this address use the link'),
      maxUses: z.int().min(1).max(1000).default(1).describe('How many people can join by it'),
      expiresInDays: z.int().min(1).max(90).default(7).describe('How long the link works'),
      send: z.boolean().optional().describe('Also mail the link to that address'),
    }),
    output: invite.extend({ link }),
  },
  list: { route: 'GET /invites', summary: 'List open invite links', input: noInput, output: listOf(invite) },
  revoke: {
    route: 'DELETE /invites/{id}',
    summary: 'Revoke an invite link',
    input: z.object({ id }),
    output: done,
  },
  inspect: {
    route: 'POST /invites/inspect',
    summary: 'Show what a link invites to',
    input: z.object({ secret }),
    output: z.object({
      orgId: id.nullable(),
      orgName: z.string().nullable().describe('Null for the link that creates the first admin'),
      role,
      email: z.string().nullable(),
    }),
    cli: false,
  },
  accept: {
    route: 'POST /invites/accept',
    summary: 'Join by a link and sign in. Someone who has an account gives its password',
    input: z.object({
      secret,
      name,
      email,
      password: newPassword,
      orgName: name.optional().describe('Required with the link that creates the first admin'),
    }),
    output: me,
    cli: false,
  },
});

const resultLimit = z.object({
  maxBytes: z.int().describe('The most that one result may store, within the ceiling'),
  ceilingBytes: z
    .int()
    .nullable()
    .describe("The server's `AETHER_OUTPUT_LIMITS_MAX_BYTES`; null if it has none"),
});
export type ResultLimit = z.infer<typeof resultLimit>;

const orgs = noun('orgs', {
  create: {
    route: 'POST /orgs',
    summary: 'Create another org, and the link that its first admin joins by',
    input: z.object({ name, slug: slug.optional() }),
    output: z.object({ id, name: z.string(), slug: z.string(), link }),
    cli: { args: ['name'] },
  },
  rename: {
    route: 'PATCH /org',
    summary: 'Rename your org',
    input: z.object({ name }),
    output: done,
    cli: { args: ['name'] },
  },
  resultLimit: {
    route: 'GET /org/result-limit',
    summary: 'Show the most that one query result may store in your org',
    input: noInput,
    output: resultLimit,
  },
  setResultLimit: {
    route: 'PUT /org/result-limit',
    summary: 'Change the most that one query result may store in your org',
    input: z.object({
      mebibytes: z
        .int()
        .min(1)
        .max(2 ** 24)
        .describe('In MiB; 1024 at first'),
    }),
    output: resultLimit,
    cli: { args: ['mebibytes'] },
  },
});

export const member = person.extend({ role, joinedAt: timestamp });
export type Member = z.infer<typeof member>;

export const members = noun('members', {
  list: {
    route: 'GET /members',
    summary: 'List the members of the org',
    input: noInput,
    output: listOf(member),
  },
  setRole: {
    route: 'PUT /members/{id}/role',
    summary: "Change a member's role",
    input: z.object({ id: idOf('member'), role }),
    output: done,
    cli: { args: ['role'] },
  },
  holdings: {
    route: 'GET /members/{id}/holdings',
    summary: 'Count what a member owns that could be transferred',
    input: z.object({ id: idOf('member') }),
    output: listOf(z.object({ type: z.string(), count: z.int() })),
  },
  resetLink: {
    route: 'POST /members/{id}/reset-link',
    summary: 'Make a link that sets the password of a member who is in no other org',
    input: z.object({ id: idOf('member') }),
    output: z.object({ link }),
  },
  remove: {
    route: 'DELETE /members/{id}',
    summary: 'Remove a member, and end their sign-ins, tokens, keys, schedules, runs and links',
    input: z.object({
      id: idOf('member'),
      transferTo: idOf('member').optional().describe('Who is given what they own, but for chats and runs'),
    }),
    output: done,
  },
});

const tokens = noun('tokens', {
  create: {
    route: 'POST /tokens',
    summary: 'Make a personal token, which acts as you',
    input: z.object({
      name,
      expiresInDays: z.int().min(1).max(3650).optional().describe('It does not expire unless given'),
    }),
    output: newToken,
    cli: { args: ['name'] },
  },
  list: { route: 'GET /tokens', summary: 'List your personal tokens', input: noInput, output: listOf(token) },
  revoke: {
    route: 'DELETE /tokens/{id}',
    summary: 'Revoke a personal token',
    input: z.object({ id: idOf('token') }),
    output: done,
  },
});

export const accountOperations = { auth, invites, orgs, members, tokens };
