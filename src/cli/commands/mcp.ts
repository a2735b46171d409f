import type { Command } from 'commander';
import { currentLogin } from '../saved-login.ts';

export function addMcpCommand(program: Command): void {
  program
    .command('mcp')
    .description("Serve Aether's tools to an MCP client on stdin and stdout, with your login")
    .action(async () => {
      const login = await currentLogin();
      const { relay } = await import('./mcp-relay.ts');
      await relay(login);
    });
}
