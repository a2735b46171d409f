// What the launch dialog offers: the agents, accounts and modes that would start.
import type { Readiness } from '../../../common/operations/agent-setup.ts';
import type { Agent } from '../../../common/operations/agents.ts';
import { RUN_MODES, type RunMode } from '../../../common/runs/states.ts';
import { useReadiness } from './readiness.tsx';

export const OWN_ACCOUNT = 'own';

interface Account {
  /** A lender's, or `OWN_ACCOUNT`. */
  id: string;
  name: string;
  modes: RunMode[];
}

export interface Offer {
  id: string;
  name: string;
  /** The one to prefer comes first. */
  accounts: Account[];
}

interface LaunchChoices {
  offers: Offer[];
  isChecking: boolean;
  /** The agents whose program was not found. */
  missing: Agent[];
  /** Whether there is nothing but the shell. */
  lacksAgent: boolean;
}

/**
 * With `offersAll`, or if nothing can be checked, the launch itself has the last word. A check may have to build
 * an image, so meanwhile all but the built-in programs are offered, and the one that is wanted.
 */
export function useLaunchChoices(
  agents: Agent[],
  {
    workspaceId,
    wantedId,
    offersAll,
  }: { workspaceId: string | undefined; wantedId: string | undefined; offersAll: boolean },
): LaunchChoices {
  const { data, isPending } = useReadiness({ workspaceId });
  const offers = agents
    .filter(({ id, builtIn, profile }) => !isPending || offersAll || id === wantedId || !(builtIn && profile))
    .map((agent): Offer => {
      const readiness = data?.items.find(({ id }) => id === agent.id);
      const modes = readiness && !offersAll ? readiness.modes : RUN_MODES.filter((mode) => agent[mode]);
      return { id: agent.id, name: agent.name, accounts: accountsOf(modes, readiness) };
    })
    .filter(({ accounts }) => accounts.length > 0);
  const missing = agents.filter((agent) => !isPending && !offers.some(({ id }) => id === agent.id));
  const lacksAgent = agents.every((agent) => missing.includes(agent) || (agent.builtIn && !agent.profile));
  return { offers, isChecking: isPending, missing, lacksAgent };
}

function accountsOf(modes: RunMode[], readiness: Readiness | undefined): Account[] {
  const own = modes.length > 0 ? [{ id: OWN_ACCOUNT, name: 'My own', modes }] : [];
  const lent = readiness?.lenders.map((lender) => ({ ...lender, name: `${lender.name}'s` })) ?? [];
  return readiness?.loginFound ? [...own, ...lent] : [...lent, ...own];
}
