/**
 * What feature pages use of the shell. A feature gives its routes and contributions as a `Feature`.
 *
 * A list is a `Page` from the design system, around a `ResourceTable`. One resource is:
 *
 *   export function NotebookPage({ id }: { id: string }): ReactElement {
 *     return (
 *       <ResourcePage id={id} menuItems={<MenuItem icon={Download} onSelect={...}>Export</MenuItem>}>
 *         {(resource) => <Notebook id={id} mayRun={resource.actions.includes('run')} />}
 *       </ResourcePage>
 *     );
 *   }
 *
 * Anything in the body can add to the header: `<HeaderControls><Presence /></HeaderControls>`.
 * Link and navigate with `@tanstack/react-router`: `<Link to={hrefOf(resource)}>`, `useNavigate()`, and
 * `useSearch({ strict: false })` for the query string.
 */
export { useCreate } from './creating.ts';
export {
  type Batch,
  type Creator,
  type Feature,
  type FeatureRoute,
  Features,
  type Importer,
  type ResourceRef,
} from './feature.ts';
export { ResourceMenuItems, restoreResource, shareResource } from './resource-actions.tsx';
export { ControlsTarget, HeaderControls, ResourcePage } from './resource-page.tsx';
export { OWNER_COLUMN, ResourceTable } from './resource-table.tsx';
export { hrefOf, nameOf, ResourceIcon } from './resource-types.tsx';
export { SidePanel, useOpenPanel } from './side-panel.tsx';
export { passageSearch, Snippet, searchPattern } from './snippet.tsx';
