// The real programs come to about 3 GB, so they are installed apart from the project's dependencies, and kept.
// Delete the folder to try their latest releases.
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

export const AGENTS_FOLDER = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'aether/agents');

const dependencies = {
  '@anthropic-ai/claude-code': '^2.1.358',
  '@agentclientprotocol/claude-agent-acp': '*',
  '@openai/codex': '>=0.177.4',
  '@agentclientprotocol/codex-acp': '^2.14.1',
  'opencode-ai': '^1.19.5',
  '@mariozechner/pi-coding-agent': '>=0.73.1',
  '@oh-my-pi/pi-coding-agent': '18.2.3',
  bun: '^1.3.14',
};

/** Their install scripts put the binary for this machine in place. */
const allowScripts = { '@anthropic-ai/claude-code': true, 'opencode-ai': true, bun: true };

export function setup() {
  mkdirSync(AGENTS_FOLDER, { recursive: true });
  writeFileSync(
    join(AGENTS_FOLDER, 'package.json'),
    JSON.stringify({ private: true, dependencies, allowScripts }),
  );
  const inherited = Object.entries(process.env).filter(([name]) => name !== 'npm_config_local_prefix');
  const options = { cwd: AGENTS_FOLDER, stdio: 'inherit', env: Object.fromEntries(inherited) } as const;
  execFileSync('npm', ['install', '--no-audit', '--no-fund', '--loglevel=error'], options);
  execFileSync('npm', ['ls'], options);
}
