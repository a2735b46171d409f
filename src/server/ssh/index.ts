import type { Socket } from 'node:net';
import { sshOperations } from '../../common/operations/ssh.ts';
import { implement, MEMBER, type Module } from '../platform/index.ts';
import { hostKeyOf } from './host-key.ts';
import { environmentUserOf, keyHandlers } from './keys.ts';
import { type Listening, listen } from './listener.ts';
import type { Logins } from './logins.ts';
import type { Parts } from './parts.ts';
import { portChannels } from './port-sockets.ts';

export { sshMigrations } from './tables.ts';

export function createSsh(parts: Parts): Module {
  const { platform } = parts;
  const { config, log } = platform;
  let listening: Listening | undefined;
  let logins: Promise<Logins> | undefined;

  async function serve(socket: Socket): Promise<void> {
    try {
      logins ??= import('./logins.ts').then(
        async ({ Logins }) => new Logins(parts, await hostKeyOf(platform)),
      );
      (await logins).serve(socket);
    } catch (err) {
      logins = undefined;
      socket.destroy();
      log.error({ err }, 'could not serve an SSH connection');
    }
  }

  const get = implement(sshOperations.ssh.get, {
    effect: 'read',
    needs: () => MEMBER,
    async run({ origin, caller }) {
      const { line, fingerprint } = await hostKeyOf(platform);
      const { port = null, problem = null } = listening ?? {};
      const address = new URL(config.sshAddress ? `ssh://${config.sshAddress}` : origin);
      return {
        host: address.hostname.replace(/^\[|\]$/g, ''),
        port: port && config.sshAddress ? Number(address.port || 22) : port,
        problem,
        hostKey: line,
        fingerprint,
        environmentUser: await environmentUserOf(platform, caller),
      };
    },
  });

  return {
    handlers: [get, ...keyHandlers(platform)],
    channels: portChannels(parts),
    async start(): Promise<void> {
      listening = await listen(config, (socket) => void serve(socket));
      if (listening.problem && config.sshPort !== 'off') log.warn(listening.problem);
    },
    stop: async () => listening?.close(),
  };
}
