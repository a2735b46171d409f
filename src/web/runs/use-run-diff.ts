import type { UseQueryResult } from '@tanstack/react-query';
import { useEffect, useState, useSyncExternalStore } from 'react';
import type { Run } from '../../common/operations/runs.ts';
import type { Diff } from '../../common/runs/diff.ts';
import { isLive } from '../../common/runs/states.ts';
import { api, invalidate, useApi, useSignal } from '../api/index.ts';

/** While only the counts on its tab show, a diff is fetched no more often than this. */
const UNSHOWN_DELAY_MS = 2000;

function onVisibilityChange(listener: () => void): () => void {
  document.addEventListener('visibilitychange', listener);
  return () => document.removeEventListener('visibilitychange', listener);
}

/** A run's diff, kept fresh by the server's word. The sandbox is watched only while the page is visible. */
export function useRunDiff(run: Run, isShown: boolean): UseQueryResult<Diff> {
  const { id } = run;
  const isVisible = useSyncExternalStore(onVisibilityChange, () => !document.hidden);
  const [isStale, setStale] = useState(false);
  const changed = (): unknown => (isShown ? invalidate(api.runs.diff, { id }) : setStale(true));
  const standing = [run.state, run.baseCommit, run.commit].join();
  const [known, setKnown] = useState(standing);
  if (standing !== known) {
    setKnown(standing);
    setStale(true);
  }
  useSignal(isLive(run.state) && isVisible ? `/runs/${id}/changes` : undefined, changed);
  useEffect(() => {
    if (!isStale) return;
    const refresh = (): void => {
      setStale(false);
      void invalidate(api.runs.diff, { id });
    };
    const timer = setTimeout(refresh, isShown ? 0 : UNSHOWN_DELAY_MS);
    return () => clearTimeout(timer);
  }, [id, isStale, isShown]);
  return useApi(api.runs.diff, { id });
}
