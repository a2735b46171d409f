// Who owns the device at the other end of a connection, by tailscaled's local API.
import { once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import { json } from 'node:stream/consumers';
import ipaddr from 'ipaddr.js';
import * as z from 'zod';
import { AetherError, messageOf } from '../../common/errors.ts';
import { email as emailAddress } from '../../common/operations/accounts.ts';
import { type Config, type Peer, type Platform, slugOfHost } from '../platform/index.ts';
import { lineOf, type Person, type Protocol } from './protocol.ts';

const PATIENCE_MS = 5000;

const texts = z
  .array(z.string())
  .nullish()
  .transform((list) => list ?? []);

const status = z.object({ Self: z.object({ ID: z.string(), DNSName: z.string(), TailscaleIPs: texts }) });

const whoIs = z.object({
  Node: z.object({ StableID: z.string(), Addresses: texts, Tags: texts, PrimaryRoutes: texts }),
  UserProfile: z.object({ ID: z.number(), LoginName: z.string(), DisplayName: z.string().optional() }),
});

type Self = z.output<typeof status>['Self'];

export function tailscale({ config }: Platform): Protocol {
  return {
    async issuerOf(): Promise<string> {
      await selfOf(config);
      return 'tailscale';
    },

    departureUrl: async ({ redirectUri, state }) => `${new URL(redirectUri).pathname}?state=${state}`,

    async identify({ peer }): Promise<Person> {
      if (!peer || peer.isRelayed)
        throw nobody('This request came through a proxy, which hides your device.');
      const self = await selfOf(config);
      refuseStrangeHost(peer, self, config);
      const address = ipaddr.process(peer.address).toString();
      const found = await ask(config, `whois?addr=${encodeURIComponent(address)}`, whoIs);
      if (!found?.Node.Addresses.some((range) => range.split('/')[0] === address))
        throw nobody(`${address} is not a device on the tailnet.`);
      const { Node: node, UserProfile: user } = found;
      // Sandboxes and proxies on this machine connect from its address, which is its owner's.
      if (node.StableID === self.ID) throw nobody("This request came from the server's own machine.");
      if (node.Tags.length > 0) throw nobody('Your device is tagged, so it is not a person’s.');
      if (node.PrimaryRoutes.length > 0)
        throw nobody('Your device is a subnet router, and speaks for others.');
      const label = lineOf(user.LoginName).toLowerCase();
      // A login such as name@github only looks like an address.
      const email =
        emailAddress.safeParse(label).data ?? `${label.includes('@') ? label : `${label}@tailnet`}.invalid`;
      return {
        subject: String(user.ID),
        name: lineOf(user.DisplayName) || label,
        label,
        email,
        verified: false,
      };
    },
  };
}

function nobody(cause: string): AetherError {
  return new AetherError('forbidden', cause, {
    remedy: "Open this server's tailnet address directly from a device of your own, or sign in another way.",
  });
}

/** Any site can point a name of its own at this server, and its page would then be no other origin. */
function refuseStrangeHost(peer: Peer, self: Self, config: Config): void {
  const name = self.DNSName.replace(/\.$/, '').toLowerCase();
  const known = [name, name.split('.')[0], ...self.TailscaleIPs, URL.parse(config.publicUrl ?? '')?.hostname];
  const host = URL.parse(`http://${peer.host}`)?.hostname.replace(/^\[|\]$/g, '');
  if ((host && known.includes(host)) || slugOfHost(config, peer.host)) return;
  throw new AetherError('cross_origin', `${lineOf(peer.host)} is not a name of this server.`, {
    remedy: `Open it as ${name}, or set AETHER_PUBLIC_URL.`,
  });
}

async function selfOf(config: Config): Promise<Self> {
  const found = await ask(config, 'status?peers=false', status);
  if (!found) throw unreachable('status 404');
  return found.Self;
}

/** Undefined for what tailscaled does not know. */
async function ask<Answer>(
  { tailscaleSocket: socketPath }: Config,
  path: string,
  schema: z.ZodType<Answer>,
): Promise<Answer | undefined> {
  if (!socketPath)
    throw new AetherError('conflict', 'This server is not set up for Tailscale.', {
      remedy: "Set AETHER_TAILSCALE_SOCKET to tailscaled's socket, and restart it.",
    });
  try {
    const request = get({
      socketPath,
      path: `/localapi/v0/${path}`,
      headers: { host: 'local-tailscaled.sock' },
      signal: AbortSignal.timeout(PATIENCE_MS),
      agent: false,
    });
    const [response] = (await once(request, 'response')) as [IncomingMessage];
    request.on('error', (error) => response.destroy(error));
    if (response.statusCode === 200) return schema.parse(await json(response));
    response.resume();
    if (response.statusCode === 404) return undefined;
    throw new Error(`status ${response.statusCode}`);
  } catch (cause) {
    throw unreachable(cause instanceof z.ZodError ? 'an answer of another shape' : messageOf(cause));
  }
}

function unreachable(reason: string): AetherError {
  return new AetherError('connection_failed', `Cannot ask tailscaled (${reason}).`, {
    remedy: 'Check that it is running and logged in, and that AETHER_TAILSCALE_SOCKET is its socket.',
  });
}
