// How each kind of client is pointed at this server.

export interface Recipe {
  label: string;
  where: string;
  text: string;
}

const json = (value: object): string => JSON.stringify(value, null, 2);

export function recipesFor(url: string, oauth: boolean): Recipe[] {
  const authorization = 'Bearer YOUR_TOKEN';
  const headers = oauth ? undefined : { Authorization: authorization };
  const headerOption = oauth ? '' : ` --header "Authorization: ${authorization}"`;
  return [
    {
      label: 'Claude Code',
      where: 'Run this in a terminal.',
      text: `claude mcp add --transport http aether ${url}${headerOption}`,
    },
    {
      label: 'Codex',
      where: `Put this in ~/.codex/config.toml${oauth ? ', then run “codex mcp login aether”' : ''}.`,
      text: `[mcp_servers.aether]\nurl = "${url}"${oauth ? '' : `\nhttp_headers = { Authorization = "${authorization}" }`}`,
    },
    {
      label: 'Cursor',
      where: 'Put this in ~/.cursor/mcp.json.',
      text: json({ mcpServers: { aether: { url, headers } } }),
    },
    {
      label: 'VS Code',
      where: 'Run “MCP: Open User Configuration” and put this in.',
      text: json({ servers: { aether: { type: 'http', url, headers } } }),
    },
    {
      label: 'Other',
      where: oauth
        ? 'Add this address as a Streamable HTTP server.'
        : `Add this address as a Streamable HTTP server, with the header “Authorization: ${authorization}”.`,
      text: url,
    },
  ];
}
