// How each interactive program is made to report that it waits or works. All of it is added for one run, from
// outside the member's home, and their own hooks, plugins and notifier go on working.
import type { ProfileName } from '../../../common/agents/profiles.ts';
import { HOOKS_LOG, INSIDE } from '../../../common/supervisor/layout.ts';

export interface Hooks {
  /** What `{hooks}` stands for. */
  args: string[];
  env: Record<string, string>;
  files: Record<string, string>;
  /** For a program that ignores its prompt when it resumes: the file from which its hook submits that, if any can. */
  resumeFile?: string | null;
  /** Whether a headless run needs them too. */
  alsoHeadless?: true;
}

const SETTINGS = `${INSIDE.state}/hooks.json`;
const SCRIPT = `${INSIDE.state}/hooks.mjs`;
const OPENCODE_CONFIG = `${INSIDE.state}/opencode.json`;
const RESUME_FILE = `${INSIDE.state}/resume.json`;

function claudeHook(command: string, matcher?: string): object[] {
  return [{ matcher, hooks: [{ type: 'command', command: `${command} >> ${HOOKS_LOG}` }] }];
}

const PASS_ON = `printf '%s\\n' "$(cat)"`;
/** The input of these hooks can be large, and says nothing more than that the agent works. */
const WORKING = `cat >/dev/null; echo '{"hook_event_name":"Working"}'`;

const CLAUDE_SETTINGS = JSON.stringify({
  hooks: {
    UserPromptSubmit: claudeHook(PASS_ON),
    PostToolUse: claudeHook(WORKING),
    Notification: claudeHook(PASS_ON, 'permission_prompt|elicitation_dialog'),
    Stop: claudeHook(PASS_ON),
    StopFailure: claudeHook(PASS_ON),
  },
});

const REPORT = `import { appendFileSync } from 'node:fs';
const report = (hook_event_name, fields) =>
  appendFileSync('${HOOKS_LOG}', JSON.stringify({ hook_event_name, ...fields }) + '\\n');
`;

/** Codex has one notifier, so this one goes on to call the member's. */
const CODEX_NOTIFIER = String.raw`${REPORT}
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
const notice = JSON.parse(process.argv[2]);
if (notice.type === 'agent-turn-complete')
  report('Stop', { session_id: notice['thread-id'], last_assistant_message: notice['last-assistant-message'] });
const config = (process.env.CODEX_HOME ?? process.env.HOME + '/.codex') + '/config.toml';
const own = existsSync(config) && /^\s*notify\s*=\s*\[([^]*?)\]\s*(#.*)?$/m.exec(readFileSync(config, 'utf8'));
const [program, ...args] = (own?.[1]?.match(/"(\\.|[^"\\])*"|'[^']*'/g) ?? [])
  .map((word) => (word[0] === '"' ? JSON.parse(word) : word.slice(1, -1)));
if (program) spawnSync(program, [...args, process.argv[2]]);
`;

/** opencode retries at a usage limit for as long as it takes, and its headless output says nothing of that. */
const OPENCODE_PLUGIN = `${REPORT}
import { existsSync, readFileSync, rmSync } from 'node:fs';
export const Aether = async ({ client }) => {
  if (existsSync('${RESUME_FILE}')) {
    const { id, text } = JSON.parse(readFileSync('${RESUME_FILE}', 'utf8'));
    rmSync('${RESUME_FILE}');
    void client.session.promptAsync({ path: { id }, body: { parts: [{ type: 'text', text }] } });
  }
  const subagents = new Set();
  let said, hasFailed, isHeldUp;
  return {
    async event({ event: { type, properties: { sessionID, info, part, status, error, permission } = {} } }) {
      if (status?.type === 'retry' && status.attempt > 2 && !isHeldUp) {
        isHeldUp = true;
        report('Retrying', { message: status.message });
      }
      if (isHeldUp && part?.type === 'step-start') isHeldUp = report('Working');
      if (!process.env.AETHER_INTERACTIVE) return;
      if (type === 'session.created' && info.parentID) subagents.add(info.id);
      if (part?.type === 'step-finish') report(undefined, { cost_usd: part.cost });
      if (/^(permission|question).asked$/.test(type)) report('Notification', { message: permission });
      if (/^(permission|question).(replied|rejected)$/.test(type)) report('Working');
      if (subagents.has(sessionID ?? part?.sessionID)) return;
      if (part?.type === 'text' && part.time?.end) said = part.text;
      if (type === 'session.error' && error?.name !== 'MessageAbortedError') {
        hasFailed = true;
        report('StopFailure', { error: error?.data?.statusCode, last_assistant_message: error?.data?.message });
      }
      if (status?.type === 'busy' && !isHeldUp) hasFailed = report('Working', { session_id: sessionID });
      if (status?.type === 'idle') isHeldUp = false;
      if (status?.type === 'idle' && !hasFailed) report('Stop', { last_assistant_message: said });
    },
  };
};
`;

const PI_EXTENSION = `${REPORT}
export default (pi) => {
  pi.on('agent_start', (_, { sessionManager }) => report('Working', { session_id: sessionManager.getSessionId() }));
  pi.on('message_end', ({ message }) => report(undefined, { cost_usd: message.usage?.cost?.total }));
  pi.on('agent_end', ({ messages }) => {
    const last = messages.findLast(({ role }) => role === 'assistant');
    if (last?.stopReason === 'error') report('StopFailure', { last_assistant_message: last.errorMessage });
    else report('Stop', { last_assistant_message: last?.content.map(({ text }) => text ?? '').join('') });
  });
};
`;

/** opencode adds the configuration in either of two variables to the member's. One that the workspace sets is left alone. */
function opencodeHooks(variables: Record<string, string>): Hooks {
  const config = JSON.stringify({ plugin: [`file://${SCRIPT}`] });
  const ways = Object.entries({ OPENCODE_CONFIG, OPENCODE_CONFIG_CONTENT: config });
  const free = ways.find(([name]) => !(name in variables));
  if (!free) return { args: [], env: {}, files: {}, resumeFile: null };
  const files = { [SCRIPT]: OPENCODE_PLUGIN, [OPENCODE_CONFIG]: config };
  return { args: [], env: Object.fromEntries([free]), files, resumeFile: RESUME_FILE, alsoHeadless: true };
}

export function hooksOf(profile: ProfileName, variables: Record<string, string>): Hooks {
  switch (profile) {
    case 'claude':
      return { args: ['--settings', SETTINGS], env: {}, files: { [SETTINGS]: CLAUDE_SETTINGS } };
    case 'codex':
      return {
        args: ['--config', `notify=["node","${SCRIPT}"]`],
        env: {},
        files: { [SCRIPT]: CODEX_NOTIFIER },
      };
    case 'opencode':
      return opencodeHooks(variables);
    case 'pi':
    case 'omp':
      return { args: ['--extension', SCRIPT], env: {}, files: { [SCRIPT]: PI_EXTENSION } };
  }
}
