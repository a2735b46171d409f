import { ACTIVE_STATES } from '../../../common/missions/states.ts';
import type { MissionSummary } from '../../../common/operations/missions.ts';
import { api, useApi } from '../../api/index.ts';

interface OfDocument {
  /** Newest first; undefined while they load. */
  all: MissionSummary[] | undefined;
  /** The one that has locked the document. */
  locking: MissionSummary | undefined;
  /** The one whose tasks the document shows. */
  current: MissionSummary | undefined;
}

export function useMissionsOf(documentId: string): OfDocument {
  const all = useApi(api.missions.list, { documentId }, { watch: documentId }).data?.items;
  const locking = all?.find(({ state }) => ACTIVE_STATES.includes(state));
  return { all, locking, current: locking ?? all?.find(({ state }) => state !== 'cancelled') };
}
