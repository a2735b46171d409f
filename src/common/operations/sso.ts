import * as z from 'zod';
import { noun } from './contract.ts';
import { done, id, listOf, name, noInput, timestamp } from './fields.ts';

const kind = z.enum(['oidc', 'github', 'tailscale']);
export type ProviderKind = z.infer<typeof kind>;

const providerId = z.string().min(1).max(200).describe("The provider's name or id");
const word = z.string().trim().min(1).max(2000);

const client = z.object({
  name: name.describe('What its button says'),
  clientId: word,
  clientSecret: word,
  scopes: z
    .string()
    .regex(/^[ -~]{0,500}$/, 'must be scopes with spaces between them')
    .describe('OIDC: scopes to ask for beside `openid email profile`'),
  groupsClaim: name.describe('OIDC: the claim that lists groups, such as `groups` or `realm_access.roles`'),
});

const newProvider = client.partial().extend({
  name: client.shape.name,
  kind: kind.default('oidc'),
  issuer: z
    .url({ protocol: /^https?$/, error: 'must be a URL such as https://accounts.google.com' })
    .max(2000)
    .optional()
    .describe('OIDC: the address that discovery starts from'),
});
export type NewProvider = z.output<typeof newProvider>;

const providerChange = client.partial().extend({ provider: providerId });
export type ProviderChange = z.output<typeof providerChange>;

const provider = z.object({
  id,
  name: z.string(),
  kind,
  shared: z.boolean().describe("Whether it is the platform's, and not one org's"),
  issuer: z.string(),
  clientId: z.string(),
  scopes: z.string(),
  groupsClaim: z.string(),
});
export type Provider = z.infer<typeof provider>;

function namesLike(pattern: RegExp, fault: string): z.ZodArray<z.ZodType<string, string>> {
  const one = z
    .string()
    .trim()
    .toLowerCase()
    .max(253)
    .overwrite((text) => text.replace(/^@/, ''));
  return z.array(one.regex(pattern, fault)).max(1000);
}

const githubNames = namesLike(/^[\w-]+$/, 'must be a name on GitHub');

const admission = z.object({
  enabled: z.boolean().describe('Whether it signs people in to this org'),
  domains: namesLike(/^[a-z\d-]+(\.[a-z\d-]+)+$/, 'must be a domain such as example.com').describe(
    'Whoever has a verified address at one of these joins as a member',
  ),
  githubUsers: githubNames.describe('GitHub: the users who are admitted'),
  githubOrgs: githubNames.describe('GitHub: the organisations whose members are admitted'),
  approval: z.boolean().describe('Whether other newcomers may ask to join'),
  syncGroups: z.boolean().describe('OIDC: whether groups follow the claim at each sign-in'),
});
export type Admission = z.infer<typeof admission>;

const orgProvider = provider.extend(admission.shape);
export type OrgProvider = z.infer<typeof orgProvider>;

const redirectUri = z.string().describe('The address to register with the provider');
const org = z.object({ id, name: z.string() });
const choice = z.object({ id, name: z.string(), kind });

const claim = z
  .enum(['account', 'address'])
  .describe('If an account has the address unproven: take that account over, or only its address');
export type Claim = z.infer<typeof claim>;

const departure = z.object({
  url: z.string().describe('Where to send the browser'),
  state: z.string(),
  secret: z.string().describe('The browser keeps this, to finish with'),
});
export type Departure = z.infer<typeof departure>;

const sso = noun('sso', {
  list: {
    route: 'GET /sso/providers',
    summary: "List the org's sign-in providers, and the shared ones that it can turn on",
    input: noInput,
    output: listOf(orgProvider).extend({ redirectUri }),
    cli: { columns: ['name', 'kind', 'shared', 'enabled', 'issuer', 'domains'] },
  },
  create: {
    route: 'POST /sso/providers',
    summary: "Add a provider of the org's own, and turn it on",
    input: newProvider,
    output: provider,
    cli: { args: ['name'] },
  },
  update: {
    route: 'PATCH /sso/providers/{provider}',
    summary: "Change a provider of the org's own",
    input: providerChange,
    output: provider,
  },
  delete: {
    route: 'DELETE /sso/providers/{provider}',
    summary: "Delete a provider of the org's own",
    input: z.object({ provider: providerId }),
    output: done,
  },
  admit: {
    route: 'PATCH /sso/providers/{provider}/admission',
    summary: 'Turn a provider on or off for the org, and choose whom it lets in',
    input: admission.partial().extend({ provider: providerId }),
    output: orgProvider,
  },
  options: {
    route: 'GET /sso/options',
    summary: 'List the providers that the sign-in page offers',
    input: z.object({ org: id.optional() }),
    output: listOf(choice).extend({ org: org.nullable().describe('The org that they lead to, if known') }),
    cli: false,
  },
  start: {
    route: 'POST /sso/start',
    summary: "Begin a browser's sign-in through a provider",
    input: z.object({
      providerId: id,
      orgId: id.optional(),
      returnTo: z.string().max(8000).default('/').describe('A path on this site'),
      claim: claim.optional(),
    }),
    output: departure,
    cli: false,
  },
  finish: {
    route: 'POST /sso/finish',
    summary: 'Finish a sign-in or a link, with what the provider sent the browser back with',
    input: z.object({
      callback: z.string().max(16_000).describe('The path and query that the browser came back to'),
      secret: z.string().max(200),
    }),
    output: z.discriminatedUnion('outcome', [
      z.object({ outcome: z.enum(['signed_in', 'linked']), returnTo: z.string() }),
      z.object({ outcome: z.literal('waiting'), org }),
      z.object({ outcome: z.literal('choose_org'), orgs: z.array(org) }),
      z.object({ outcome: z.literal('address_unproven'), email: z.string(), orgs: z.array(org) }),
    ]),
    cli: false,
  },
});

const sharedSso = noun('shared-sso', {
  list: {
    route: 'GET /shared-sso',
    summary: 'List the providers that any org can turn on',
    input: noInput,
    output: listOf(provider.extend({ orgs: z.int().describe('How many have it on') })).extend({
      redirectUri,
    }),
    cli: { columns: ['name', 'kind', 'issuer', 'orgs'] },
  },
  create: {
    route: 'POST /shared-sso',
    summary: 'Add a provider that any org can turn on',
    input: newProvider,
    output: provider,
    cli: { args: ['name'] },
  },
  update: {
    route: 'PATCH /shared-sso/{provider}',
    summary: 'Change a shared provider',
    input: providerChange,
    output: provider,
  },
  delete: {
    route: 'DELETE /shared-sso/{provider}',
    summary: 'Delete a shared provider, for every org',
    input: z.object({ provider: providerId }),
    output: done,
  },
});

const identity = z.object({
  id,
  provider: z.string(),
  issuer: z.string(),
  label: z.string().describe('What the provider last called you'),
  lastUsedAt: timestamp,
});
export type Identity = z.infer<typeof identity>;

const identities = noun('identities', {
  list: {
    route: 'GET /identities',
    summary: 'List the outside identities that sign in as you',
    input: noInput,
    output: listOf(identity).extend({ linkable: z.array(choice) }),
  },
  link: {
    route: 'POST /identities',
    summary: 'Begin linking an identity to your account, in a browser',
    input: z.object({ providerId: id }),
    output: departure,
    cli: false,
  },
  unlink: {
    route: 'DELETE /identities/{id}',
    summary: 'Unlink an identity from your account',
    input: z.object({ id }),
    output: done,
  },
});

const newcomer = z.object({
  id,
  name: z.string(),
  email: z.string(),
  verified: z.boolean().describe('Whether the provider vouches for the address'),
  provider: z.string(),
  askedAt: timestamp,
});
export type Newcomer = z.infer<typeof newcomer>;

const newcomers = noun('newcomers', {
  list: {
    route: 'GET /newcomers',
    summary: 'List the people who await approval to join',
    input: noInput,
    output: listOf(newcomer),
  },
  approve: {
    route: 'POST /newcomers/{id}/approve',
    summary: 'Let a newcomer in, as a member',
    input: z.object({ id }),
    output: done,
  },
  decline: {
    route: 'DELETE /newcomers/{id}',
    summary: "Decline a newcomer's request",
    input: z.object({ id }),
    output: done,
  },
});

export const ssoOperations = { sso, 'shared-sso': sharedSso, identities, newcomers };
