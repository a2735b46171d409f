import { FileDiff } from 'lucide-react';
import { lazy, type ReactElement, Suspense, useMemo } from 'react';
import { api, useApi } from '../../api/index.ts';
import { EmptyState, Loaded, SkeletonRows } from '../../ui/index.ts';

const ChangedFiles = lazy(async () => ({ default: (await import('../../runs/changes.tsx')).ChangedFiles }));

/** The changes of one candidate or one submission, neither of which ever changes. */
export function MissionDiff({
  id,
  commit,
  submissionId,
}: {
  id: string;
  commit?: string;
  submissionId?: string;
}): ReactElement {
  const source = useMemo(
    () => ({ operation: api.missions.diff, input: { id, commit, submissionId } }),
    [id, commit, submissionId],
  );
  const query = useApi(source.operation, source.input, { staleTime: Number.POSITIVE_INFINITY });
  return (
    <Suspense fallback={<SkeletonRows />}>
      <Loaded query={query}>
        {(diff) =>
          diff.files.length === 0 ? (
            <EmptyState icon={FileDiff} title="No changes" />
          ) : (
            <ChangedFiles source={source} diff={diff} />
          )
        }
      </Loaded>
    </Suspense>
  );
}
