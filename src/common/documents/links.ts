const LIVE_PROTOCOLS = ['http:', 'https:', 'mailto:', 'tel:'];

/** Whether an address may be followed. Any other is kept and exported, but only ever shown as text. */
export function isSafeHref(href: string): boolean {
  const base = 'https://relative.invalid';
  return URL.canParse(href, base) && LIVE_PROTOCOLS.includes(new URL(href, base).protocol);
}
