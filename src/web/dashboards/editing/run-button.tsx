import { Play } from 'lucide-react';
import type { ReactElement } from 'react';
import { Button } from '../../ui/index.ts';
import type { Preview } from './use-preview.ts';

export function RunButton({ preview }: { preview: Preview }): ReactElement {
  const { query, isBehind, run } = preview;
  return (
    <Button
      icon={Play}
      loading={query.isFetching && !isBehind}
      disabled={!isBehind && !query.isEnabled}
      onClick={run}
    >
      Run
    </Button>
  );
}
