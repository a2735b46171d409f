import type { ProviderKind } from '../../common/operations/sso.ts';
import type { Platform } from '../platform/index.ts';
import { github } from './github.ts';
import type { Protocol } from './protocol.ts';
import { tailscale } from './tailscale.ts';

export async function protocolOf(platform: Platform, kind: ProviderKind): Promise<Protocol> {
  if (kind === 'oidc') return (await import('./oidc.ts')).oidc(platform);
  return { github, tailscale }[kind](platform);
}
