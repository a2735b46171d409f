import { AetherError } from '../common/errors.ts';
import { checkedAddress, type Resolver } from '../common/outbound.ts';
import type { ProxyPolicy } from '../common/supervisor/layout.ts';

/** The allowlist comes first, since even looking a name up would tell it to the outside. */
export async function addressUnder(policy: ProxyPolicy, host: string, resolve: Resolver): Promise<string> {
  const { allowedHosts, allowlist } = policy;
  const name = host.toLowerCase().replace(/\.$/, '');
  const covers = (entry: string): boolean =>
    entry.startsWith('*.') ? name.endsWith(entry.slice(1)) : name === entry;
  if (allowlist && !allowlist.some(covers)) {
    throw new AetherError('address_refused', `${name} is not on this workspace's allowlist.`, {
      remedy: "Whoever manages the workspace can add it in the workspace's settings, for later runs.",
    });
  }
  return checkedAddress(host, { mayReachPrivate: false, allowedHosts }, resolve);
}
