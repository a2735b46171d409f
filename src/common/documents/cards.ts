/** The id of the question or evidence whose card a block is, if it is one. */
export function cardIdOf(markdown: string): string | undefined {
  return /^<(?:Question|Evidence) id="([^"]+)" \/>\s*$/.exec(markdown)?.[1];
}
