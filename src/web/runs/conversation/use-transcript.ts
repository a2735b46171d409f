import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import { useEffect } from 'react';
import type { Run } from '../../../common/operations/runs.ts';
import { isLive } from '../../../common/runs/states.ts';
import { api, queryClient } from '../../api/index.ts';
import { EMPTY, type Transcript, withEvents } from './entries.ts';

const AGAIN_MS = 50;
const RETRY_MS = 2000;

type Followed = Transcript & { cursor: number };

/** Each request reads on from the last. While the run lives and the page is visible, one always waits for more. */
export function useTranscript({ id, state }: Run): UseQueryResult<Followed> {
  const queryKey = ['transcript', id];
  const isFollowing = isLive(state);
  // The last events are stored as the run ends.
  useEffect(() => {
    if (!isFollowing) void queryClient.invalidateQueries({ queryKey: ['transcript', id] });
  }, [id, isFollowing]);
  return useQuery({
    queryKey,
    async queryFn({ signal }): Promise<Followed> {
      const known = queryClient.getQueryData<Followed>(queryKey);
      let followed = known ?? { ...EMPTY, cursor: 0 };
      for (let more = true, wait = isFollowing && known !== undefined; more; wait = false) {
        const page = await api.runs.transcript({ id, after: followed.cursor, wait }, { signal });
        if (page.events.length > 0) followed = { ...withEvents(followed, page.events), cursor: page.cursor };
        more = page.more;
      }
      return followed;
    },
    structuralSharing: false,
    staleTime: 0,
    refetchInterval: (query) => isFollowing && (query.state.error ? RETRY_MS : AGAIN_MS),
  });
}
