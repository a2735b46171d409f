import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import { Play } from 'lucide-react';
import { type ReactElement, useId } from 'react';
import { AetherError } from '../../common/errors.ts';
import type { Evidence } from '../../common/operations/evidence.ts';
import { api, useAction, useApi } from '../api/index.ts';
import { Button, Callout, ErrorCallout, FormDialog, SkeletonRows } from '../ui/index.ts';
import { Changes } from './changes.tsx';

type Notebook = NonNullable<Evidence['notebook']>;

interface RefreshDialogProps {
  target: { id: string; evidenceId: string };
  evidence: Evidence;
  onClose(): void;
}

/** A cell's result is followed. A query is run, so it is asked for once each time that the dialog opens. */
function useComparison(
  target: RefreshDialogProps['target'],
  notebook: Notebook | null,
): UseQueryResult<Awaited<ReturnType<typeof api.evidence.compare>>> {
  const ofCell = useApi(api.evidence.compare, target, { watch: notebook?.id, enabled: notebook !== null });
  const ofQuery = useQuery({
    queryKey: ['evidence-query', useId()],
    queryFn: ({ signal }) => api.evidence.compare(target, { signal }),
    enabled: notebook === null,
    staleTime: 'static',
    retry: false,
  });
  return notebook ? ofCell : ofQuery;
}

/** Shows what would change, and pins just the result that it showed. */
export function RefreshDialog({
  target,
  evidence: { notebook, query },
  onClose,
}: RefreshDialogProps): ReactElement {
  const comparison = useComparison(target, notebook);
  const place = useApi(api.resources.get, { id: notebook?.id ?? '' }, { enabled: notebook !== null });
  const mayRun = place.data?.actions.includes('run');
  const run = useAction(() => runCell(notebook as Notebook), {
    invalidates: [api.evidence.compare],
    inlineError: true,
  });
  const refresh = useAction(api.evidence.refresh, {
    invalidates: [api.evidence.list, api.evidence.pins],
    inlineError: true,
    onSuccess: onClose,
  });
  const found = comparison.error ? undefined : comparison.data;
  return (
    <FormDialog
      size="lg"
      title="Refresh the evidence"
      description={`Everyone who can read this document will see the new rows and SQL, whether or not they may open ${notebook?.name ?? query?.source}. The earlier result is kept.`}
      submitLabel="Pin the new result"
      disabled={!found || found.isPinned || run.isPending}
      pending={refresh.isPending}
      error={refresh.error ?? run.error}
      footer={
        mayRun && (
          <Button icon={Play} loading={run.isPending} onClick={() => run.mutate()}>
            Run the cell
          </Button>
        )
      }
      onSubmit={() => refresh.mutate({ ...target, resultId: found?.resultId })}
      onClose={onClose}
    >
      {comparison.isPending && <SkeletonRows />}
      {comparison.error && !run.error && <ErrorCallout error={comparison.error} />}
      {found?.stale && <Callout tone="warning">The cell has changed since it was last run.</Callout>}
      {found?.isPinned && <Callout>The cell has not been run since this result was pinned.</Callout>}
      {found && !found.isPinned && <Changes changes={found.changes} />}
    </FormDialog>
  );
}

async function runCell({ id, cellId }: Notebook): Promise<void> {
  const { items } = await api.notebooks.run({ id, cellIds: [cellId] });
  const error = items.find((output) => output.error)?.error;
  if (error) throw AetherError.fromBody(error);
}
