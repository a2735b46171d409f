/**
 * The server, as the web app sees it. Import contracts with `import type` only, to keep zod out of the browser.
 *
 *   const run = useApi(api.runs.get, { id }, { watch: id });     // refetches whenever the run is touched
 *   const runs = usePagedApi(api.runs.list, {});                 // runs.data is every item so far
 *   const close = useAction(api.runs.close);                     // close.mutate({ id }), close.isPending
 *   const upload = useAction((file: File) => api.tables.upload({ name }, { body: file }), {
 *     invalidates: [api.tables.list],
 *   });
 *   useWatch(id, () => invalidate(api.runs.diff, { id }));
 *   const me = useMe();
 */
export { api, invalidate, keyOf, queryClient } from './client.ts';
export { prefetchApi, useAction, useApi, usePagedApi } from './hooks.ts';
export { Session, sessionQuery, useMe } from './session.ts';
export { keepConnected, socketUrl } from './socket.ts';
export { holdWatch, useSignal, useWatch } from './watch.ts';
