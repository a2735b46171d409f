import type { PlannerTurn } from '../../common/operations/planner.ts';
import type { Resource } from '../../common/operations/resources.ts';
import { api, useApi } from '../api/index.ts';
import { useAssistantsAvailable } from '../assistant/index.ts';

const NONE: PlannerTurn[] = [];

export function useMayAskPlanner({ actions }: Resource): boolean {
  return useAssistantsAvailable() && actions.includes('edit');
}

/** The turn under way, then those that wait. */
export function usePlannerTurns(id: string): PlannerTurn[] {
  const enabled = useAssistantsAvailable();
  return useApi(api.planner.turns, { id }, { watch: enabled ? id : undefined, enabled }).data?.items ?? NONE;
}
