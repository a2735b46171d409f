import { QueryClientProvider } from '@tanstack/react-query';
import {
  type AnyRoute,
  createRootRoute,
  createRoute,
  createRouter,
  lazyRouteComponent,
  RouterProvider,
  redirect,
  useParams,
} from '@tanstack/react-router';
import { Tooltip } from 'radix-ui';
import type { ReactElement } from 'react';
import { queryClient, sessionQuery } from '../api/index.ts';
import { closeDialogs, Toaster } from '../ui/index.ts';
import { CrashPage, NotFoundPage } from './fallback-pages.tsx';
import { type Feature, type FeatureRoute, Features } from './feature.ts';
import { SignedInLayout } from './layout.tsx';

function toRoute({ path, load, prefetch }: FeatureRoute, parent: AnyRoute): AnyRoute {
  const component = lazyRouteComponent(async () => {
    const FeaturePage = await load();
    return {
      default: function RoutePage(): ReactElement {
        const { id }: { id: string } = useParams({ strict: false });
        return <FeaturePage key={id} id={id} />;
      },
    };
  });
  const loader = ({ params, preload }: { params: { id?: string }; preload: boolean }): void => {
    if (params.id && !preload) prefetch?.(params.id);
  };
  return createRoute({ getParentRoute: () => parent, path, component, ...(prefetch && { loader }) });
}

export function createApp(features: readonly Feature[]): ReactElement {
  const routes = features.flatMap((feature) => feature.routes);
  const root = createRootRoute();
  const signedIn = createRoute({
    getParentRoute: () => root,
    id: 'signed-in',
    component: SignedInLayout,
    // The layout would ask only once the page's code has loaded.
    loader: () => void queryClient.prefetchQuery({ ...sessionQuery, staleTime: Infinity }),
  });
  const routeTree = root.addChildren([
    ...routes.filter((route) => route.public).map((route) => toRoute(route, root)),
    signedIn.addChildren([
      ...routes.filter((route) => !route.public).map((route) => toRoute(route, signedIn)),
      createRoute({
        getParentRoute: () => signedIn,
        path: '/',
        beforeLoad: () => redirect({ to: '/library', throw: true }),
      }),
      createRoute({ getParentRoute: () => signedIn, path: '$', component: NotFoundPage }),
    ]),
  ]);
  const router = createRouter({ routeTree, defaultPreload: 'intent', defaultErrorComponent: CrashPage });
  router.subscribe('onBeforeNavigate', ({ pathChanged }) => pathChanged && closeDialogs());
  return (
    <QueryClientProvider client={queryClient}>
      <Features value={features}>
        <Tooltip.Provider delayDuration={400} disableHoverableContent>
          <RouterProvider router={router} />
          <Toaster />
        </Tooltip.Provider>
      </Features>
    </QueryClientProvider>
  );
}
