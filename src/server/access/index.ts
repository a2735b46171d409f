import { DAY, type Gate, type Job, type Module, type Platform } from '../platform/index.ts';
import { groupHandlers } from './accounts/groups.ts';
import { inviteHandlers } from './accounts/invites.ts';
import { memberHandlers } from './accounts/members.ts';
import { orgHandlers } from './accounts/orgs.ts';
import { promoteConfiguredAdmin } from './accounts/proof.ts';
import { sessionHandlers } from './accounts/sessions.ts';
import { tokenHandlers } from './accounts/tokens.ts';
import { auditHandlers, retentionJob } from './audit-reading.ts';
import { createGate } from './gate.ts';
import { libraryHandlers } from './resources/library.ts';
import { Resources } from './resources/resources.ts';
import { sharingHandlers } from './resources/sharing.ts';
import { steeringHandlers } from './resources/steering.ts';
import { createTrash } from './resources/trash.ts';
import { watchChannel } from './resources/watching.ts';

export { callerFor } from './accounts/credentials.ts';
export { isGovernedBy } from './accounts/custody.ts';
export { gitIdentityOf, setGitIdentity } from './accounts/git-identities.ts';
export { applyStaged, syncGroups } from './accounts/group-members.ts';
export { SHARED } from './accounts/identities.ts';
export { addMember, createUser } from './accounts/joining.ts';
export { recordProvenAddress } from './accounts/proof.ts';
export { startSession } from './accounts/sessions.ts';
export { createSetupLink, type FirstAdmin, setUpFirstAdmin } from './accounts/setup.ts';
export { expiryOfToken } from './accounts/tokens.ts';
export { NOBODY } from './audit.ts';
export { accessMigrations } from './migrations.ts';
export { nameKey } from './name-key.ts';
export { peopleOf } from './people.ts';
export { recheckAccess } from './recheck.ts';
export { createBuiltIn } from './resources/built-in.ts';
export { holdersOf } from './resources/holders.ts';
export { holdsAll, type Right } from './resources/holding.ts';
export { BY_NAME, type ResourceRow, resourceOf, selectVisible } from './resources/listing.ts';
export { refuseNamesake } from './resources/namesakes.ts';
export { mayCreateIn, type Resources, topicOfResource, topicOfType } from './resources/resources.ts';
export { permits, type Viewer } from './rule.ts';
export { holdsWord, wordsOf } from './words.ts';

export interface Access {
  gate: Gate;
  resources: Resources;
  module: Module;
}

export function createAccess(platform: Platform): Access {
  const resources = new Resources(platform);
  const trash = createTrash(platform, resources);
  const handlers = [
    ...[
      sessionHandlers,
      inviteHandlers,
      orgHandlers,
      tokenHandlers,
      groupHandlers,
      auditHandlers,
      steeringHandlers,
    ].flatMap((create) => create(platform)),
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
        await tx.deleteFrom('invites').where('expires_at', '<', now()).execute();
      }),
  };
}
