import { FolderGit2, KeyRound, type LucideIcon, Network } from 'lucide-react';
import type { ProviderKind } from '../../common/operations/sso.ts';

export const KINDS: Record<ProviderKind, { label: string; Icon: LucideIcon }> = {
  oidc: { label: 'OpenID Connect', Icon: KeyRound },
  github: { label: 'GitHub', Icon: FolderGit2 },
  tailscale: { label: 'Tailscale', Icon: Network },
};
