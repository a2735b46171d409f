// A link's token is the fragment of its address, which browsers send to no server, proxy or other site.
export const PAGE_PATH = '/public';

/** The one address that other sites may frame. */
export const EMBED_PATH = '/embed';

export const LINKABLE_TYPES = ['notebook', 'document', 'dashboard'] as const;
export type LinkableType = (typeof LINKABLE_TYPES)[number];

export function isLinkable(type: string): type is LinkableType {
  return LINKABLE_TYPES.some((linkable) => linkable === type);
}
