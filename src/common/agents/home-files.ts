// Where each known program keeps things in a home, on Linux. Every path is relative to the home.
import type { ProfileName } from './profiles.ts';

export interface HomeFiles {
  /** Its settings, skills, commands and the like. */
  configuration: string;
  /** The one file that signing in writes. */
  login: string;
  /** Every file that holds its keys or tokens, the login included. */
  credentials: string[];
}

function filesOf(configuration: string, login: string, ...others: string[]): HomeFiles {
  return { configuration, login, credentials: [login, ...others] };
}

export const HOME_FILES: Record<ProfileName, HomeFiles> = {
  // `.claude.json` holds an API key that was pasted in, and the headers of MCP servers.
  claude: filesOf('.claude', '.claude/.credentials.json', '.claude.json', '.claude/.claude.json'),
  codex: filesOf('.codex', '.codex/auth.json', '.codex/.credentials.json'),
  opencode: filesOf(
    '.config/opencode',
    '.local/share/opencode/auth.json',
    '.local/share/opencode/mcp-auth.json',
  ),
  pi: filesOf('.pi/agent', '.pi/agent/auth.json', '.pi/agent/oauth.json'),
  // A SQLite database.
  omp: filesOf('.omp/agent', '.omp/agent/agent.db', '.omp/agent/agent.db-wal', '.omp/agent/agent.db-shm'),
};
