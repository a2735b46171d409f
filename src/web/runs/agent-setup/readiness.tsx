import type { UseQueryResult } from '@tanstack/react-query';
import { Check } from 'lucide-react';
import type { ReactElement } from 'react';
import type { ProfileName } from '../../../common/agents/profiles.ts';
import type { Readiness } from '../../../common/operations/agent-setup.ts';
import { api, useApi } from '../../api/index.ts';
import { Badge } from '../../ui/index.ts';
import styles from './agent-setup.module.css';

/** Asked afresh whenever it is shown, since a terminal may have installed something meanwhile. */
export function useReadiness(
  options: { workspaceId?: string; refetchInterval?: number | false } = {},
): UseQueryResult<{ items: Readiness[] }> {
  const { workspaceId, refetchInterval } = options;
  return useApi(api.agents.check, { workspaceId }, { staleTime: 0, keepPrevious: true, refetchInterval });
}

export function setupHref(profile: ProfileName): string {
  return `/agents/setup/${profile}`;
}

export function Found({ isFound, yes, no }: { isFound: boolean; yes: string; no: string }): ReactElement {
  return isFound ? (
    <Badge tone="success" icon={Check}>
      {yes}
    </Badge>
  ) : (
    <Badge>{no}</Badge>
  );
}

export function ReadinessBadges({ readiness }: { readiness: Readiness }): ReactElement {
  const { installed, loginFound, lenders } = readiness;
  return (
    <span className={styles.row}>
      <Found isFound={installed} yes="Installed" no="Not installed" />
      {(loginFound || (installed && loginFound === false)) && (
        <Found isFound={loginFound} yes="Login found" no="No login" />
      )}
      {lenders.length > 0 && <Badge tone="accent">Lent to you</Badge>}
    </span>
  );
}
