import type { UseQueryResult } from '@tanstack/react-query';
import { type MissionEvent, stateAfter } from '../../common/missions/states.ts';
import type { Mission, MissionSummary } from '../../common/operations/missions.ts';
import type { Workspace } from '../../common/operations/workspaces.ts';
import { api, useApi } from '../api/index.ts';

export function useMission(id: string | undefined): UseQueryResult<Mission> {
  return useApi(api.missions.get, { id: id ?? '' }, { watch: id, enabled: id !== undefined });
}

export function useWorkspace(id: string | undefined): Workspace | undefined {
  return useApi(api.workspaces.get, { id: id ?? '' }, { enabled: id !== undefined }).data;
}

/** The branch that it delivers to. */
export function useTarget({ target, workspace }: Mission): string {
  const base = useWorkspace(workspace?.id)?.baseBranch;
  return target ?? base ?? 'the base branch';
}

interface Rights {
  /** Change its tasks and settings, which only a draft allows. */
  edit: boolean;
  revise: boolean;
  cancel: boolean;
  /** Start runs in its workspace. */
  launch: boolean;
  /** Accept, retry or take over its tasks, and rebuild. */
  steer: boolean;
  deliver: boolean;
}

/** What this member may do to the mission as it stands. */
export function useRights({ actions, state, workspace }: MissionSummary): Rights {
  const there = useWorkspace(workspace?.id)?.actions ?? [];
  const mayChange = actions.includes('edit') || actions.includes('launch');
  const may = (event: MissionEvent): boolean => mayChange && stateAfter(state, event) !== undefined;
  const launch = mayChange && there.includes('launch');
  return {
    edit: may('edited'),
    revise: may('revised'),
    cancel: may('cancelled'),
    launch,
    steer: launch && may('reworked'),
    deliver: there.includes('push'),
  };
}
