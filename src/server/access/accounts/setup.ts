// The two ways to the first admin: a link printed by the server, or `aether init`.
import * as z from 'zod';
import { email, newPassword } from '../../../common/operations/accounts.ts';
import { name } from '../../../common/operations/fields.ts';
import { type Platform, parseInput } from '../../platform/index.ts';
import { recordAudit } from '../audit.ts';
import { issueCredential } from './credentials.ts';
import { createInvite } from './invites.ts';
import { createFirstAdmin, hasUsers } from './joining.ts';
import { hashPassword } from './passwords.ts';

/** A one-time link that creates the first admin; undefined once there is one. */
export async function createSetupLink({ store, now }: Platform, origin: string): Promise<string | undefined> {
  if (await hasUsers(store.db)) return undefined;
  const invite = await store.transact((tx) =>
    createInvite(tx, { orgId: null, createdBy: null, role: 'admin', origin }, now()),
  );
  return invite.link;
}

const firstAdmin = z.object({ org: name, email, password: newPassword, name: name.optional() });
export type FirstAdmin = z.input<typeof firstAdmin>;

/** Creates the first admin, and returns a personal token of theirs. */
export async function setUpFirstAdmin(platform: Platform, given: FirstAdmin): Promise<string> {
  const input = parseInput(firstAdmin, given);
  const admin = {
    orgName: input.org,
    email: input.email,
    name: input.name ?? input.email.replace(/@.*/, ''),
    passwordHash: await hashPassword(platform, input.password),
  };
  return platform.store.transact(async (tx) => {
    const member = await createFirstAdmin(platform, tx, admin);
    await recordAudit(
      tx,
      { actor: { ...member, adminMode: false }, operation: 'init', outcome: 'done' },
      platform.now(),
    );
    return (await issueCredential(tx, member, { kind: 'token', name: 'aether init' }, platform.now())).secret;
  });
}
