// The coding programs that Aether knows. Their flags are from each one's `--help`, and `npm run test:agents`
// tries them. Headless commands take the task on the standard input, which has no size limit and no syntax.
import type { RunMode } from '../runs/states.ts';

export const PROFILE_NAMES = ['claude', 'codex', 'opencode', 'pi', 'omp'] as const;
export type ProfileName = (typeof PROFILE_NAMES)[number];

/** The kinds of JSON lines that headless programs print. */
export type OutputFormat = Exclude<ProfileName, 'omp'>;

export type Commands = Record<RunMode, string[] | null>;

export interface NpmPackage {
  name: string;
  program: string;
  /** Its install script puts the binary for the machine in place. */
  needsScript?: true;
}

export interface Profile extends Commands {
  label: string;
  description: string;
  format: OutputFormat;
  /** What `{resume}` stands for, before the conversation's id. */
  resume: string;
  /** What it is installed from, in order. The last is the agent itself. */
  packages: NpmPackage[];
  /** What enhanced mode needs too, where the program does not speak the protocol itself. */
  adapter?: NpmPackage;
  login: string;
}

function words(line: string): string[] {
  return line.split(' ');
}

export const PROFILES: Record<ProfileName, Profile> = {
  claude: {
    label: 'Claude Code',
    description: 'Claude Code, from Anthropic',
    interactive: words('claude {hooks} {resume} -- {task}'),
    headless: words(
      'claude --print --output-format stream-json --verbose --dangerously-skip-permissions {resume}',
    ),
    enhanced: ['claude-agent-acp'],
    format: 'claude',
    resume: '--resume',
    packages: [{ name: '@anthropic-ai/claude-code', program: 'claude', needsScript: true }],
    adapter: { name: '@agentclientprotocol/claude-agent-acp', program: 'claude-agent-acp' },
    login: 'claude auth login',
  },
  codex: {
    label: 'Codex',
    description: 'Codex, from OpenAI',
    // The run's sandbox takes the place of its own.
    interactive: words('codex {resume} --sandbox danger-full-access {hooks} -- {task}'),
    headless: words('codex exec --json --dangerously-bypass-approvals-and-sandbox {resume} -'),
    enhanced: ['codex-acp'],
    format: 'codex',
    resume: 'resume',
    packages: [{ name: '@openai/codex', program: 'codex' }],
    adapter: { name: '@agentclientprotocol/codex-acp', program: 'codex-acp' },
    login: 'codex login --device-auth',
  },
  opencode: {
    label: 'opencode',
    description: 'An open-source coding agent',
    interactive: words('opencode {resume} --prompt={task}'),
    headless: words('opencode run --format json --thinking --auto {resume}'),
    enhanced: ['opencode', 'acp'],
    format: 'opencode',
    resume: '--session',
    packages: [{ name: 'opencode-ai', program: 'opencode', needsScript: true }],
    login: 'opencode auth login',
  },
  pi: {
    label: 'pi',
    description: 'A minimal coding agent',
    interactive: words('pi {hooks} {resume} {task}'),
    headless: words('pi --mode json {resume} --print'),
    enhanced: null,
    format: 'pi',
    resume: '--session',
    packages: [{ name: '@mariozechner/pi-coding-agent', program: 'pi' }],
    login: 'pi /login',
  },
  omp: {
    label: 'omp',
    description: 'Oh My Pi, which builds on pi',
    interactive: words('omp {hooks} {resume} {task}'),
    headless: words('omp --mode json --auto-approve {resume} --print'),
    enhanced: ['omp', 'acp'],
    format: 'pi',
    resume: '--resume',
    packages: [
      { name: 'bun', program: 'bun', needsScript: true },
      { name: '@oh-my-pi/pi-coding-agent', program: 'omp' },
    ],
    login: 'omp setup',
  },
};

export function packagesOf(profile: ProfileName, withAdapter = true): NpmPackage[] {
  const { packages, adapter } = PROFILES[profile];
  return adapter && withAdapter ? [...packages, adapter] : packages;
}

/** A command whose `{resume}` goes on with this conversation, or is left out if there is none. */
export function resuming(
  template: string[],
  profile: ProfileName,
  conversationId: string | undefined,
): string[] {
  const resume = conversationId === undefined ? [] : [PROFILES[profile].resume, conversationId];
  return template.flatMap((word) => (word === '{resume}' ? resume : word));
}
