import { Link } from '@tanstack/react-router';
import { CircleAlert, Compass } from 'lucide-react';
import type { ReactElement } from 'react';
import { messageOf } from '../../common/errors.ts';
import { Button, EmptyState, Page } from '../ui/index.ts';

export function NotFoundPage(): ReactElement {
  return (
    <Page title="Page not found">
      <EmptyState
        icon={Compass}
        title="There is no page at this address"
        description="The link may be mistyped or cut short."
      >
        <Button asChild>
          <Link to="/library">Go to the Library</Link>
        </Button>
      </EmptyState>
    </Page>
  );
}

/** Shown in place of a page that threw, or whose code did not load. */
export function CrashPage({ error }: { error: unknown }): ReactElement {
  return (
    <Page title="Something went wrong">
      <EmptyState icon={CircleAlert} title="This page could not be shown" description={messageOf(error)}>
        <Button variant="primary" onClick={() => location.reload()}>
          Reload
        </Button>
      </EmptyState>
    </Page>
  );
}
