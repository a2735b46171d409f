/** As a `ref`, scrolls its element into view when it appears. */
export function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}
