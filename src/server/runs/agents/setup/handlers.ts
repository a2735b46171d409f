import { operations } from '../../../../common/operations/index.ts';
import { homeIdOf } from '../../../access/index.ts';
import { type Handler, implement, MEMBER, may } from '../../../platform/index.ts';
import { isDiskLow, reclaimCheckouts } from '../../driving/checkouts.ts';
import type { Parts } from '../../parts.ts';
import { checkAgents } from './readiness.ts';

const { agents } = operations;

export function setupHandlers(parts: Parts): Handler[] {
  const { platform, installations, runtime } = parts;
  return [
    implement(agents.check, {
      effect: 'read',
      needs: ({ workspaceId }) => [MEMBER, workspaceId && may('launch', 'workspace', workspaceId)],
      run: async ({ input, caller, signal }) => ({
        items: await checkAgents(parts, caller, input.workspaceId, signal),
      }),
    }),

    implement(agents.install, {
      effect: 'write',
      needs: () => MEMBER,
      async run({ input, caller, transact, audit }) {
        const subject = { homeId: await homeIdOf(platform.store.db, caller), profile: input.profile };
        await runtime.check();
        if (isDiskLow(parts)) await reclaimCheckouts(parts);
        audit(input);
        return transact(async (tx) => {
          await installations.install(tx, subject, input.enhanced);
          return installations.read(tx, subject);
        });
      },
    }),

    implement(agents.installation, {
      effect: 'read',
      needs: () => MEMBER,
      run: async ({ input: { profile }, caller }) =>
        installations.read(platform.store.db, { homeId: await homeIdOf(platform.store.db, caller), profile }),
    }),
  ];
}
