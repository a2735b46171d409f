import type { LucideIcon } from 'lucide-react';
import { type ComponentType, createContext } from 'react';
import type { Resource } from '../../common/operations/resources.ts';

export type ResourceRef = Pick<Resource, 'id' | 'type'>;

/**
 * What a feature folder adds to the app, from its `feature.ts`:
 *
 *   export const documents: Feature = {
 *     routes: [{ path: '/documents/$id', load: async () => (await import('./document-page.tsx')).DocumentPage }],
 *     creators: [{ label: 'Document', icon: FileText, create: (folderId) => api.documents.create({ folderId }) }],
 *     importers: [{
 *       label: 'Markdown',
 *       extensions: ['.md'],
 *       importFile: (file, { folderId, signal }) =>
 *         api.documents.import({ name: file.name, folderId }, { body: file, signal }),
 *     }],
 *     commands: [{ label: 'New run', icon: Play, run: (go) => go('/runs?new=true') }],
 *   };
 */
export interface Feature {
  routes: FeatureRoute[];
  creators?: Creator[];
  importers?: Importer[];
  commands?: Command[];
}

export interface FeatureRoute {
  path: string;
  /** The page gets the path's `$id` as a prop, and is mounted afresh when that changes. */
  load(): Promise<ComponentType<{ id: string }>>;
  /** Asks for what the page will need, while its code loads. */
  prefetch?(id: string): void;
  /** Shown without a sign-in or the sidebar. */
  public?: boolean;
}

/** An item of the Library's New menu, and a "New ..." command. The shell opens what it makes. */
export interface Creator {
  label: string;
  icon: LucideIcon;
  /** Not offered by an empty view. */
  secondary?: true;
  /** Resolves to nothing if the person was asked something, and declined. */
  create(folderId: string): Promise<ResourceRef | undefined>;
}

/** Takes files dropped on the Library. The shell shows progress and errors, and opens what it makes. */
export interface Importer {
  label: string;
  /** In lower case, with the dot. */
  extensions: readonly string[];
  /** Gives nothing if the person gave up on the file. */
  importFile(file: File, batch: Batch): Promise<ResourceRef | undefined>;
}

/** The files of one drop that one importer takes. */
export interface Batch {
  folderId: string;
  signal: AbortSignal;
  files: File[];
  /** What the importer made of the last of them. */
  earlier: ResourceRef | undefined;
}

/** An entry of the Ctrl/Cmd-K palette. */
export interface Command {
  label: string;
  icon: LucideIcon;
  keywords?: string[];
  adminOnly?: boolean;
  /** Offered only while assistants are available. */
  needsModel?: boolean;
  run(go: (href: string) => void): unknown;
}

export const Features = createContext<readonly Feature[]>([]);
