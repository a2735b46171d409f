export const MCP_PATH = '/mcp';
export const MCP_PATHS = [MCP_PATH, '/api/v1/mcp'];

/** The web app's page. The authorization request follows a `#`, where its router leaves it as it is. */
export const CONSENT_PATH = '/oauth/consent';
