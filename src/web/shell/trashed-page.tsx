import { Link } from '@tanstack/react-router';
import { RotateCcw, Trash2 } from 'lucide-react';
import type { ReactElement } from 'react';
import type { AetherError } from '../../common/errors.ts';
import { api, useAction } from '../api/index.ts';
import { Button, EmptyState, Page } from '../ui/index.ts';

/** Shown to someone who could view the resource before it was trashed. */
export function TrashedPage({ id, error }: { id: string; error: AetherError }): ReactElement {
  const restore = useAction(api.resources.restore, { invalidates: [api.resources.get, api.resources.list] });
  const mayRestore = error.details?.mayRestore === true;
  return (
    <Page title="In the trash">
      <EmptyState
        icon={Trash2}
        title={error.message}
        description={mayRestore ? 'The trash keeps it for 30 days.' : error.remedy}
      >
        {mayRestore && (
          <Button
            variant="primary"
            icon={RotateCcw}
            loading={restore.isPending}
            onClick={() => restore.mutate({ id })}
          >
            Restore
          </Button>
        )}
        <Button asChild>
          <Link to="/library">Go to the Library</Link>
        </Button>
      </EmptyState>
    </Page>
  );
}
