/**
 * Live editing, for the body of a `ResourcePage`:
 *
 *   <Room id={id} schemaVersion={SCHEMA_VERSION} mayComment={resource.actions.includes('comment')}>
 *     {({ doc, awareness, canEdit, whenSaved }) => <Editor ... />}
 *   </Room>
 */
export { type OpenRoom, Room } from './room.tsx';
export type { CursorOwner } from './use-room.ts';
