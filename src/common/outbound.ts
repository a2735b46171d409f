import ipaddr from 'ipaddr.js';
import { AetherError, messageOf } from './errors.ts';

/** Every address that a host name has. */
export type Resolver = (host: string) => Promise<string[]>;

export interface OutboundPolicy {
  /** Whether loopback and private ranges are open, as they are to the platform admin. */
  mayReachPrivate: boolean;
  /** Host names, addresses and CIDR ranges that are open to everyone although they are private. */
  allowedHosts: readonly string[];
}

type Address = ipaddr.IPv4 | ipaddr.IPv6;
type Reach = 'public' | 'private' | 'never';

const NEVER_RANGES = new Set(['linkLocal', 'unspecified', 'broadcast', 'multicast']);
/** Cloud metadata services that live outside the link-local ranges. */
const METADATA_ADDRESSES = new Set(['fd00:ec2::254', '100.100.100.200']);

/**
 * Resolves a host that a member entered and checks every address that it has. Connect to the address
 * returned, not to the name: a second lookup could answer differently.
 */
export async function checkedAddress(
  host: string,
  policy: OutboundPolicy,
  resolve: Resolver,
): Promise<string> {
  const name = host.replace(/^\[(.*)\]$/, '$1').toLowerCase();
  const addresses = (ipaddr.isValid(name) ? [name] : await lookUp(name, resolve)).map((text) =>
    ipaddr.process(text),
  );
  for (const address of addresses) refuseIfClosed(name, address, policy);
  // Servers on "localhost" commonly listen on IPv4 alone.
  const chosen = addresses.find((address) => address.kind() === 'ipv4') ?? addresses[0];
  if (!chosen) throw unknownHost(name, 'it has no address');
  return chosen.toString();
}

async function lookUp(name: string, resolve: Resolver): Promise<string[]> {
  return resolve(name).catch((cause: unknown) => {
    throw unknownHost(name, messageOf(cause));
  });
}

function unknownHost(name: string, reason: string): AetherError {
  return new AetherError('connection_failed', `The host ${name} was not found (${reason}).`, {
    remedy: 'Check its spelling.',
  });
}

function refuseIfClosed(name: string, address: Address, policy: OutboundPolicy): void {
  const reach = reachOf(address);
  if (reach === 'never') {
    throw new AetherError(
      'address_refused',
      `${name} is a link-local or special address, which Aether never connects to.`,
      {
        remedy: "Use the server's ordinary address.",
      },
    );
  }
  const isAllowed = policy.allowedHosts.some((allowed) => matches(allowed, name, address));
  if (reach === 'private' && !policy.mayReachPrivate && !isAllowed) {
    throw new AetherError(
      'address_refused',
      `${name} is on a loopback or private network, which only the platform admin may point Aether at.`,
      {
        remedy: `Ask them to set this up, or to add ${name} to AETHER_ALLOWED_HOSTS.`,
      },
    );
  }
}

function reachOf(address: Address): Reach {
  const range = address.range();
  if (range === 'rfc6052') return reachOf(ipaddr.fromByteArray(address.toByteArray().slice(12)));
  if (NEVER_RANGES.has(range) || METADATA_ADDRESSES.has(address.toString())) return 'never';
  return range === 'unicast' ? 'public' : 'private';
}

function matches(allowed: string, name: string, address: Address): boolean {
  if (ipaddr.isValidCIDR(allowed)) {
    const range = ipaddr.parseCIDR(allowed);
    return range[0].kind() === address.kind() && address.match(range);
  }
  if (ipaddr.isValid(allowed)) return ipaddr.process(allowed).toString() === address.toString();
  return allowed.toLowerCase() === name;
}
