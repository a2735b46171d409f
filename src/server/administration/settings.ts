// The settings of the whole server, and keeping the sandboxes' proxy up with its allowed hosts.
import { AetherError } from '../../common/errors.ts';
import type { PlatformSettings } from '../../common/operations/administration.ts';
import { operations } from '../../common/operations/index.ts';
import {
  implement,
  isHostOrRange,
  type Module,
  PLATFORM_ADMIN,
  type Platform,
  readSetting,
  writeSettings,
} from '../platform/index.ts';
import type { OutboundProxy } from '../sandboxes/index.ts';

const TOPIC = 'allowed-hosts';
/** The bus is only a hint. */
const LOOK_MS = 5000;

export function serverSettings(platform: Platform, proxy: OutboundProxy): Module {
  const { store, config, bus, log } = platform;
  const read = async (): Promise<PlatformSettings> => ({
    motd: await readSetting(store.db, 'motd'),
    registrationOpen: await readSetting(store.db, 'registrationOpen'),
    allowedHosts: await readSetting(store.db, 'allowedHosts'),
    configuredHosts: config.allowedHosts,
  });
  let following = Promise.resolve();
  const follow = (): Promise<void> => {
    following = following
      .then(async () => proxy.allowAlso(await readSetting(store.db, 'allowedHosts')))
      .catch((err: unknown) => log.warn({ err }, 'could not give the proxy its allowed hosts'));
    return following;
  };
  let timer: NodeJS.Timeout | undefined;
  let unsubscribe = (): void => {};

  return {
    handlers: [
      implement(operations.platform.settings, { effect: 'read', needs: () => PLATFORM_ADMIN, run: read }),
      implement(operations.platform.configure, {
        effect: 'write',
        needs: () => PLATFORM_ADMIN,
        async run({ input, transact, audit }) {
          const allowedHosts = input.allowedHosts && checkedHosts(input.allowedHosts);
          audit(input);
          await transact((tx) => writeSettings(tx, { ...input, allowedHosts }));
          bus.publish(TOPIC);
          await follow();
          return read();
        },
      }),
    ],
    start(): Promise<void> {
      unsubscribe = bus.subscribe(TOPIC, follow);
      timer = setInterval(follow, LOOK_MS);
      return follow();
    },
    stop(): Promise<void> {
      clearInterval(timer);
      unsubscribe();
      return following;
    },
  };
}

function checkedHosts(given: string[]): string[] {
  const hosts = [...new Set(given.filter(Boolean).map((host) => host.toLowerCase()))];
  const bad = hosts.find((host) => !isHostOrRange(host));
  if (bad === undefined) return hosts;
  throw new AetherError(
    'invalid_input',
    `allowedHosts: "${bad}" is not a host name, address or CIDR range.`,
    {
      remedy: 'Leave out any scheme, port or wildcard.',
    },
  );
}
