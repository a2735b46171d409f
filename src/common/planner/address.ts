/** How the Planner appears in a document's chat. */
export const PLANNER = { id: 'planner', name: 'Planner' };

const MENTION = /(?<![\p{L}\p{N}_@/.-])@planner(?![\p{L}\p{N}_@/-]|\.\p{L})/iu;

/** Not for an e-mail address, a path or a package's scope. */
export function addressesPlanner(body: string): boolean {
  return MENTION.test(body);
}
