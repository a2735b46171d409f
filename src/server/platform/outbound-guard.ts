import { lookup } from 'node:dns/promises';
import { AetherError } from '../../common/errors.ts';
import { checkedAddress, type Resolver } from '../../common/outbound.ts';

/** Who entered an address. For a stored one that is whoever saved it, not whoever uses it. */
export interface Author {
  platformAdmin: boolean;
}

/** Every address or path that a member can enter passes through here before the server uses it. */
export interface OutboundGuard {
  /** The address to connect to. Connect to it, not to the name, and check each redirect again. */
  checkHost(host: string, author: Author): Promise<string>;
  /** For a path on the server's own disk, such as a repository or a Unix socket. */
  checkHostPath(author: Author): void;
}

const systemResolver: Resolver = async (host) =>
  (await lookup(host, { all: true })).map((found) => found.address);

export function createOutboundGuard(
  allowedHosts: string[],
  resolve: Resolver = systemResolver,
  addedHosts: () => Promise<string[]> = async () => [],
): OutboundGuard {
  return {
    async checkHost(host, { platformAdmin }): Promise<string> {
      const allowed = platformAdmin ? [] : [...allowedHosts, ...(await addedHosts())];
      return checkedAddress(host, { mayReachPrivate: platformAdmin, allowedHosts: allowed }, resolve);
    },
    checkHostPath(author): void {
      if (author.platformAdmin) return;
      throw new AetherError('address_refused', 'Only the platform admin may name a path on the server.', {
        remedy: 'Give a network address, or ask them to set this up.',
      });
    },
  };
}
