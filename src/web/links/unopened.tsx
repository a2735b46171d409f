import { Unlink } from 'lucide-react';
import type { ReactElement } from 'react';
import { hasCode } from '../../common/errors.ts';
import { EmptyState, ErrorState, explain, SkeletonRows } from '../ui/index.ts';

/** In place of a page that is loading, or that its link no longer opens. */
export function Unopened({ error, retry }: { error: unknown; retry(): unknown }): ReactElement {
  if (!error) return <SkeletonRows />;
  if (!hasCode(error, 'not_found', 'invalid_input')) return <ErrorState error={error} onRetry={retry} />;
  return <EmptyState icon={Unlink} title="This link does not work" description={explain(error).remedy} />;
}
