import { useNavigate } from '@tanstack/react-router';
import { Ellipsis, Users } from 'lucide-react';
import { createContext, lazy, type ReactElement, type ReactNode, Suspense, use, useState } from 'react';
import { createPortal } from 'react-dom';
import { hasCode } from '../../common/errors.ts';
import { isLinkable } from '../../common/links/paths.ts';
import type { Resource } from '../../common/operations/resources.ts';
import { RequestAccess } from '../access/index.ts';
import { api, invalidate, useApi, useMe, useWatch } from '../api/index.ts';
import {
  Button,
  ErrorState,
  IconButton,
  Menu,
  MenuSeparator,
  Page,
  type PageProps,
  SkeletonRows,
} from '../ui/index.ts';
import { Breadcrumb, placesAbove } from './breadcrumb.tsx';
import { ResourceMenuItems, shareResource } from './resource-actions.tsx';
import styles from './resource-page.module.css';
import { nameOf } from './resource-types.tsx';
import { TrashedPage } from './trashed-page.tsx';

const PublicMark = lazy(async () => ({ default: (await import('../links/public-mark.tsx')).PublicMark }));

type Slot = ReactNode | ((resource: Resource) => ReactNode);

interface ResourcePageProps {
  id: string;
  /** `fill` unless given. */
  layout?: PageProps['layout'];
  /** While nobody can edit it, `edit` is left out of its actions, so that no such control is offered. */
  isLocked?: boolean;
  /** Goes in the header, before Share. */
  controls?: Slot;
  /** `MenuItem`s, which go above the common ones. */
  menuItems?: Slot;
  /** Rendered only once the member is known to have access. */
  children: Slot;
}

export const ControlsTarget = createContext<HTMLElement | null>(null);

/** Puts its children in the header of the `ResourcePage` around it, for controls that need the body's state. */
export function HeaderControls({ children }: { children: ReactNode }): ReactNode {
  const target = use(ControlsTarget);
  return target && createPortal(children, target);
}

/** The frame of every page that shows one resource. */
export function ResourcePage(props: ResourcePageProps): ReactElement {
  const [refused, setRefused] = useState(false);
  const { data, error, isFetching, refetch } = useApi(api.resources.get, { id: props.id });
  // A query without data forgets its error while it refetches, which must not clear a half-typed request.
  if (!isFetching && refused !== hasCode(error, 'not_found', 'invalid_input')) setRefused(!refused);
  if (hasCode(error, 'not_found') && error.details?.inTrash)
    return <TrashedPage id={props.id} error={error} />;
  if (refused) return <RequestAccess id={props.id} />;
  if (data) {
    const resource = props.isLocked
      ? { ...data, actions: data.actions.filter((action) => action !== 'edit') }
      : data;
    return <OpenResource {...props} resource={resource} path={data.path} />;
  }
  return (
    <Page title={error ? 'Something went wrong' : 'Loading'} heading={error ? undefined : <span />}>
      {error ? <ErrorState error={error} onRetry={refetch} /> : <SkeletonRows />}
    </Page>
  );
}

function OpenResource(props: ResourcePageProps & { resource: Resource; path: Resource[] }): ReactElement {
  const { id, resource, path, layout = 'fill' } = props;
  const me = useMe();
  const navigate = useNavigate();
  const [controlsTarget, setControlsTarget] = useState<HTMLElement | null>(null);
  useWatch(id, () => invalidate(api.resources.get, { id }));

  const fill = (slot: Slot): ReactNode => (typeof slot === 'function' ? slot(resource) : slot);
  const places = placesAbove(resource, path, me.id);
  const actions = (
    <>
      <div ref={setControlsTarget} className={styles.controls} />
      {fill(props.controls)}
      <Suspense>{isLinkable(resource.type) && <PublicMark id={id} />}</Suspense>
      {resource.actions.includes('share') && (
        <Button icon={Users} aria-label="Share" onClick={() => shareResource(resource)}>
          <span className={styles.wideOnly}>Share</span>
        </Button>
      )}
      <Menu trigger={<IconButton icon={Ellipsis} label="More actions" />}>
        {fill(props.menuItems)}
        <MenuSeparator />
        <ResourceMenuItems resource={resource} onTrashed={() => navigate({ to: places.at(-1)?.href })} />
      </Menu>
    </>
  );
  return (
    <Page
      title={nameOf(resource, me.id)}
      heading={<Breadcrumb resource={resource} places={places} />}
      actions={actions}
      layout={layout}
    >
      <ControlsTarget value={controlsTarget}>{fill(props.children)}</ControlsTarget>
    </Page>
  );
}
