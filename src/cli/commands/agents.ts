import { type Command, InvalidArgumentError, Option } from 'commander';
import { PROFILE_NAMES, PROFILES, type ProfileName } from '../../common/agents/profiles.ts';
import { AetherError } from '../../common/errors.ts';
import type { Readiness } from '../../common/operations/agent-setup.ts';
import type { Api } from '../../common/operations/client.ts';
import { connect } from '../connection.ts';
import { nounCommand } from '../nouns.ts';
import { announce, print, printAnswer, printable, say, wantsJson } from '../output.ts';
import { pollUntil } from '../polling.ts';
import { openTerminalWith } from './environment.ts';

interface AgentOptions {
  headless?: string[];
  interactive?: string[];
  enhanced?: string[] | true;
  profile?: ProfileName;
  description?: string;
}

export function addAgentCommands(program: Command): void {
  nounCommand(program, 'agents')
    .alias('agent')
    .command('add')
    .summary('Install a built-in agent in your home, or define your own')
    .description(
      `Install one of ${PROFILE_NAMES.join(', ')} in your home. Or, given a command, define an agent: there {task} stands for the task, and {taskFile} for a file that holds it`,
    )
    .argument('<name>')
    .option('--headless <json>', `the command of a run that nobody attends, as ${EXAMPLE}`, parseCommand)
    .option('--interactive <json>', 'the command of a run that you type in', parseCommand)
    .option(
      '--enhanced [json]',
      'alone: install the adapter for enhanced mode too. Or the command that speaks the Agent Client Protocol',
      parseCommand,
    )
    .addOption(new Option('--profile <name>', 'the known program that it runs').choices(PROFILE_NAMES))
    .option('--description <text>')
    .action(add);
}

async function add(name: string, { enhanced, ...rest }: AgentOptions, command: Command): Promise<void> {
  const profile = PROFILE_NAMES.find((known) => known === name.toLowerCase());
  if (profile && !Array.isArray(enhanced) && Object.keys(rest).length === 0)
    return setUp(profile, enhanced === true, command);
  if (enhanced === true)
    return command.error(
      `error: to define an agent, give --enhanced a command, such as '["my-agent","acp"]'`,
    );
  if (!rest.headless && !rest.interactive && !enhanced)
    command.error(
      `error: give --headless, --interactive, --enhanced or several; or, to install an agent, name one of ${PROFILE_NAMES.join(', ')}`,
    );
  const { api } = await connect();
  const agent = await api.agents.create({ name, enhanced, ...rest });
  announce(command, agent, `Added ${agent.name}.`);
}

async function setUp(profile: ProfileName, enhanced: boolean, command: Command): Promise<void> {
  const { label, login, enhanced: speaksProtocol } = PROFILES[profile];
  if (enhanced && !speaksProtocol) command.error(`error: ${label} has no enhanced mode`);
  const connection = await connect();
  const { api } = connection;
  await install(api, profile, enhanced);
  let standing = await check(api, profile);
  if (!standing.loginFound && process.stdin.isTTY && process.stdout.isTTY && !wantsJson(command)) {
    say('Opening your environment. Press Enter to sign in, and type exit when you have.');
    await openTerminalWith(connection, login);
    standing = await check(api, profile);
  }
  if (wantsJson(command)) printAnswer(command, standing);
  else print(describe(standing));
  if (!standing.loginFound) say(`Next: sign in. Open \`aether terminal\`, and run: ${login}`);
  if (!standing.installed) process.exitCode = 1;
}

async function install(api: Api, profile: ProfileName, enhanced: boolean): Promise<void> {
  const read = (): ReturnType<Api['agents']['installation']> => api.agents.installation({ profile });
  await pollUntil(read, ({ state }) => state !== 'running');
  await api.agents.install({ profile, enhanced });
  let told = '';
  const { problem } = await pollUntil(read, ({ state, output }) => {
    const whole = state === 'running' ? output.slice(0, output.lastIndexOf('\n') + 1) : output;
    // Only the end of a long output is kept, and that is told when it is complete.
    const isMore = whole.startsWith(told);
    const news = isMore ? whole.slice(told.length) : state === 'running' ? '' : whole;
    for (const line of news.split('\n')) if (line) say(printable(line));
    if (isMore) told = whole;
    return state !== 'running';
  });
  if (problem)
    throw new AetherError('conflict', printable(problem), {
      remedy: 'Its output is above. What worked before still does.',
    });
}

async function check(api: Api, profile: ProfileName): Promise<Readiness> {
  const known = (await api.agents.check({})).items.filter((agent) => agent.profile === profile);
  const standing = known.find(({ name }) => name === profile) ?? known[0];
  if (standing) return standing;
  throw new AetherError('forbidden', `${profile} is in your home, but its agent is not shared with you.`, {
    remedy: `Ask an admin to share it, or define your own with --profile ${profile}.`,
  });
}

function describe({ installed, version, modes, loginFound }: Readiness): string {
  const program = installed
    ? `Installed${version ? ` ${printable(version)}` : ''} (${modes.join(', ')})`
    : 'Not installed';
  return `${program}\n${loginFound ? 'Login found' : 'No login found'}`;
}

const EXAMPLE = `'["program","--flag","{task}"]'`;

function parseCommand(json: string): string[] {
  const refusal = new InvalidArgumentError(`Give a JSON list of strings, such as ${EXAMPLE}.`);
  let words: unknown;
  try {
    words = JSON.parse(json);
  } catch {
    throw refusal;
  }
  if (Array.isArray(words) && words.length > 0 && words.every((word) => typeof word === 'string'))
    return words;
  throw refusal;
}
