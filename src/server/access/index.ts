import { DAY, type Gate, type Job, type Module, type Platform } from '../platform/index.ts';
import { browserLoginHandlers } from './accounts/browser-login.ts';
import { orgDirectoryHandlers, userDirectoryHandlers } from './accounts/directory.ts';
import { groupHandlers } from './accounts/groups.ts';
import { type InviteMailer, inviteHandlers } from './accounts/invites.ts';
import { memberHandlers } from './accounts/members.ts';
import { orgHandlers } from './accounts/orgs.ts';
import { promoteConfiguredAdmin } from './accounts/proof.ts';
import { recoveryHandlers } from './accounts/recovery.ts';
import { sessionHandlers } from './accounts/sessions.ts';
import { signInHandlers } from './accounts/sign-ins.ts';
import { tokenHandlers } from './accounts/tokens.ts';
import { auditHandlers, retentionJob } from './audit-reading.ts';
import { createGate } from './gate.ts';
import { libraryHandlers } from './resources/library.ts';
import { Resources } from './resources/resources.ts';
import { sharingHandlers } from './resources/sharing.ts';
import { steeringHandlers } from './resources/steering.ts';
import { createTrash } from './resources/trash.ts';
import { watchChannel } from './resources/watching.ts';

export { callerFor, type Membership } from './accounts/credentials.ts';
export { evictHolders, isGovernedBy } from './accounts/custody.ts';
export { gitIdentityOf, setGitIdentity } from './accounts/git-identities.ts';
export { applyStaged, syncGroups } from './accounts/group-members.ts';
export { homeIdOf } from './accounts/homes.ts';
export { SHARED } from './accounts/identities.ts';
export { orgsInviting, spendInviteTo } from './accounts/invitees.ts';
export type { InviteMailer } from './accounts/invites.ts';
export { addMember, createUser } from './accounts/joining.ts';
export { recordProvenAddress, releaseAddress } from './accounts/proof.ts';
export { createRecoveryLink } from './accounts/recovery.ts';
export { membershipOf, startSession } from './accounts/sessions.ts';
export { createSetupLink, type FirstAdmin, setUpFirstAdmin } from './accounts/setup.ts';
export { originOfOrg } from './accounts/slugs.ts';
export { issueTicket } from './accounts/tickets.ts';
export { expiryOfToken } from './accounts/tokens.ts';
export { NOBODY } from './audit.ts';
export { accessMigrations } from './migrations.ts';
export { nameKey } from './name-key.ts';
export { peopleOf } from './people.ts';
export { recheckAccess } from './recheck.ts';
export { createBuiltIn } from './resources/built-in.ts';
export { findPermitted, type ResourceRow } from './resources/finding.ts';
export { holdersOf } from './resources/holders.ts';
export { holdsAll, type Right } from './resources/holding.ts';
export { BY_NAME, filtersOf, LATEST_EDITED, resourceOf, selectVisible } from './resources/listing.ts';
export { refuseNamesake } from './resources/namesakes.ts';
export { mayCreateIn, type Resources, topicOfResource, topicOfType } from './resources/resources.ts';
export { permits, type Viewer } from './rule.ts';
export { fewHolding, NAME_INDEX, wordsOf } from './words.ts';

export interface Access {
  gate: Gate;
  resources: Resources;
  module: Module;
}

export function createAccess(platform: Platform, mailInvite: InviteMailer): Access {
  const resources = new Resources(platform);
  const trash = createTrash(platform, resources);
  const handlers = [
    ...[
      sessionHandlers,
      signInHandlers,
      browserLoginHandlers,
      recoveryHandlers,
      orgDirectoryHandlers,
      userDirectoryHandlers,
      orgHandlers,
      tokenHandlers,
      groupHandlers,
      auditHandlers,
      steeringHandlers,
    ].flatMap((create) => create(platform)),
    ...inviteHandlers(platform, mailInvite),
    ...memberHandlers(platform, resources),
    ...libraryHandlers(platform, resources),
    ...sharingHandlers(platform, resources),
    ...(trash.handlers ?? []),
  ];
  return {
    gate: createGate(platform),
    resources,
    module: {
      handlers,
      start: () => promoteConfiguredAdmin(platform),
      channels: [watchChannel(platform)],
      jobs: [...(trash.jobs ?? []), expiryJob(platform), retentionJob(platform)],
    },
  };
}

function expiryJob({ store, now }: Platform): Job {
  return {
    kind: 'access.remove-expired',
    everyMs: DAY,
    run: () =>
      store.transact(async (tx) => {
        await tx
          .deleteFrom('credentials')
          .where('kind', '=', 'session')
          .where('expires_at', '<', now())
          .execute();
        for (const table of ['invites', 'tickets', 'login_requests'] as const)
          await tx.deleteFrom(table).where('expires_at', '<', now()).execute();
      }),
  };
}
