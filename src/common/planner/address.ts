/** How the Planner appears in a document's chat. */
export const PLANNER = { id: 'planner', name: 'Planner' };

const MENTION = /(?<![\p{L}\p{N}_@/.-])@planner(?![\p{L}\p{N}_@/-]|\.\p{L})/iu;

/** Not for an e-mail address, a path or a package's scope. */
export function addressesPlanner(body: string): boolean {
  return MENTION.test(body);
}

/** Why a message to the Planner will get no answer, if it will not. */
export function whyUnanswered({ hasModel, mayEdit }: { hasModel: boolean; mayEdit: boolean }): string | null {
  if (!hasModel)
    return 'The Planner cannot answer, since the org has no model. An admin adds one in Settings.';
  return mayEdit ? null : 'The Planner answers only those who may edit this document.';
}
