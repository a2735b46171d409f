/** The ids of the assistants that every org has. They are no resources: all may use them, and org admins change them. */
export const BUILT_IN_IDS = ['analyst', 'planner'] as const;
export type BuiltInId = (typeof BUILT_IN_IDS)[number];

export function isBuiltIn(id: string): id is BuiltInId {
  return BUILT_IN_IDS.some((each) => each === id);
}

export const MAX_INSTRUCTIONS_LENGTH = 25_000;
export const MAX_ADDONS = 40;
export const MAX_ADDON_NAME_LENGTH = 32;
export const MAX_BUDGET_MS = 600_000;

/** Of all of an assistant's MCP servers together. */
export const MAX_SERVER_TOOLS = 60;

export const WEBHOOK_METHODS = ['POST', 'GET', 'PUT', 'PATCH', 'DELETE'] as const;
export const WEBHOOK_FIELD_TYPES = ['string', 'number', 'integer', 'boolean'] as const;
