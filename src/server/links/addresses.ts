// Addresses of the app's own pages open for members alone, and hold the ids of things that are not public.
import { EMBED_PATH, PAGE_PATH } from '../../common/links/paths.ts';

const DESTINATION = /(?<=\]\(<?|\]: <?)[^\s)>]+/g;

export function leadsInside(href: string, origin: string): boolean {
  if (href.startsWith('#') || !URL.canParse(href, origin)) return false;
  const url = new URL(href, origin);
  return url.origin === origin && ![PAGE_PATH, EMBED_PATH].includes(url.pathname);
}

/** Such links are left as their words. */
export function withoutInsideLinks(markdown: string, origin: string): string {
  const isInside = (href: string): boolean => /^(\/|https?:)/i.test(href) && leadsInside(href, origin);
  return markdown.replace(DESTINATION, (href) => (isInside(href) ? '#' : href));
}
