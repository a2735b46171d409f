import { AetherError } from '../../common/errors.ts';
import { operations } from '../../common/operations/index.ts';
import type { RuntimeName } from '../../common/operations/sandboxes.ts';
import type { Resources } from '../access/index.ts';
import { type Handler, implement, may, type Platform } from '../platform/index.ts';
import { noAllowlists } from './kubernetes/pod.ts';
import { sandboxSettingsOf, saveSandboxSettings } from './settings.ts';

const { sandboxes } = operations;

export function sandboxHandlers(
  { platform, resources }: { platform: Platform; resources: Resources },
  runtimeName: () => Promise<RuntimeName>,
): Handler[] {
  const { store, guard } = platform;
  return [
    implement(sandboxes.get, {
      effect: 'read',
      needs: ({ id }) => may('view', 'workspace', id),
      run: async ({ input }) => ({
        ...(await sandboxSettingsOf(store.db, input.id)),
        runtime: await runtimeName(),
      }),
    }),

    implement(sandboxes.update, {
      effect: 'write',
      needs: ({ id }) => may('manage', 'workspace', id),
      async run({ input: { id, ...changes }, caller, transact, audit }) {
        const runtime = await runtimeName();
        if (changes.image && changes.image !== (await sandboxSettingsOf(store.db, id)).image) {
          if (runtime === 'bubblewrap') throw needsDocker();
          const registry = registryOf(changes.image);
          if (registry) await guard.checkHost(registry, caller);
        }
        if (changes.network === 'allowlist' && runtime === 'kubernetes') throw noAllowlists();
        audit(changes);
        return transact(async (tx) => {
          await store.lock(tx, `sandbox-settings:${id}`);
          const before = await sandboxSettingsOf(tx, id);
          const opensNetwork = changes.network === 'runtime' && before.network !== 'runtime';
          if (opensNetwork && !caller.platformAdmin) throw needsAdmin();
          const after = { ...before, ...changes };
          after.image ||= null;
          after.allowlist = [...new Set(after.allowlist)];
          await saveSandboxSettings(tx, id, after);
          await resources.touch(tx, id);
          return { ...after, runtime };
        });
      },
    }),
  ];
}

/** By Docker's rule, the first part of a name is a host if it has a dot or a port, or is `localhost`. */
function registryOf(image: string): string | undefined {
  const [first = '', ...rest] = image.split('/');
  return rest.length > 0 && /[.:]|^localhost$/.test(first) ? first.replace(/:\d+$/, '') : undefined;
}

function needsDocker(): AetherError {
  return new AetherError('conflict', 'This server makes sandboxes with bubblewrap, which has no images.', {
    remedy: 'Install what runs need on the host, or start the server with AETHER_RUNTIME=docker.',
  });
}

function needsAdmin(): AetherError {
  return new AetherError(
    'forbidden',
    "Only the platform admin may give sandboxes the runtime's own network, which reaches private addresses.",
    { remedy: 'Ask them to choose it, or to add the hosts that you need to AETHER_ALLOWED_HOSTS.' },
  );
}
