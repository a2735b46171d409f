import { type Command, InvalidArgumentError, Option } from 'commander';
import { parseSeconds } from '../../common/runs/amounts.ts';
import { terminalPath } from '../../common/runs/terminal-socket.ts';
import { connect } from '../connection.ts';
import { readStdin } from '../input.ts';
import { resolveId } from '../names.ts';
import { nounCommand } from '../nouns.ts';
import { announce, printAnswer, printable, say, wantsJson } from '../output.ts';
import { deliverFile } from '../output-file.ts';
import { diffText } from './runs-diff.ts';
import { describe, follow, pull, report, type Target, tellSteps, untilSettled } from './runs-outcome.ts';

interface LaunchOptions {
  workspace: string;
  agent: string;
  lender?: string;
  headless?: true;
  enhanced?: true;
  base?: string;
  timeLimit?: number;
  idempotencyKey?: string;
  wait?: true;
}

export function addRunCommands(program: Command): void {
  program
    .command('run')
    .description('Launch an agent on a task, in a sandbox with its own branch')
    .argument('<task>', 'what the agent is to do; - for the standard input')
    .requiredOption('--workspace <name>', 'name or id')
    .requiredOption('--agent <name>', 'name or id')
    .option('--lender <member>', 'use the login to the agent that this member has lent you')
    .option('--headless', 'let it work alone, and publish its branch when it exits')
    .addOption(
      new Option('--enhanced', 'follow it as a conversation, and answer its requests').conflicts('headless'),
    )
    .option('--base <branch>', "the branch to start from; the workspace's base unless given")
    .option('--time-limit <time>', 'stop and publish it after this long, such as 45m or 2h', parseTimeLimit)
    .option('--idempotency-key <key>', 'launching again with the same key gives the same run')
    .option('--wait', 'show its steps and wait for it, as `aether wait` does')
    // So that a task may start with a dash, as a Markdown list does.
    .allowUnknownOption()
    .allowExcessArguments()
    .action(launch);

  const onRun = (
    name: string,
    description: string,
    act: (target: Target) => Promise<void>,
    parent = program,
  ): Command =>
    parent
      .command(name)
      .description(description)
      .argument('<run>', 'its id, or its name')
      .action(async (run: string, ...rest: unknown[]) => {
        const command = rest.at(-1) as Command;
        const connection = await connect();
        await act({ ...connection, command, id: await resolveId(connection.api, 'run', run) });
      });

  onRun('attach', "Watch and type in a run's terminal; Ctrl-] detaches", attach)
    .option('--shell [number]', 'open a shell beside the agent, or join the one of this number')
    .option('--watch', 'never type or take control')
    .option('--take', 'take control from whoever has it');
  onRun('logs', "Print what a run's terminal has shown", logs).option(
    '--raw',
    'keep colours and cursor movement',
  );
  onRun('wait', 'Wait for a run: exit 0 if it completes, 1 if it fails, 3 if it needs a person', wait);
  onRun('close', "Stop a run's agent, and publish its checkout to its branch", close);
  onRun('kill', 'Stop a run at once, and publish its checkout as unfinished', kill);
  onRun('pull', "Fetch a run's branch into this clone", pull);
  const runs = nounCommand(program, 'runs');
  onRun('diff', 'Show what a run has changed since its base, committed or not', diff, runs).option(
    '--paths <paths...>',
    'only these files or folders',
  );
  onRun(
    'message',
    'Send the agent a message. It is kept until the agent can take it, and resumes a finished run',
    message,
    runs,
  )
    .argument('<text>', '- for the standard input')
    .option('--idempotency-key <key>', 'sending again with the same key sends nothing');
  listByDefault(runs);
}

/** `aether runs`, with any options, is `aether runs list`. */
function listByDefault(runs: Command): void {
  runs
    .command('*', { isDefault: true, hidden: true })
    .allowUnknownOption()
    .allowExcessArguments()
    .action(async (_options: unknown, { args }: Command) => {
      if (args[0]?.startsWith('-') === false) runs.error(`error: unknown command '${args[0]}'`);
      await runs.commands.find((verb) => verb.name() === 'list')?.parseAsync(args, { from: 'user' });
    });
}

async function launch(text: string, options: LaunchOptions, command: Command): Promise<void> {
  const option = command.args.find((word) => /^--?\w\S*$/.test(word));
  if (option && !process.argv.includes('--')) command.error(`error: unknown option '${option}'`);
  if (command.args.length > 1) command.error('error: give the task as one argument, in quotes');
  const { api, url } = await connect();
  const [workspaceId, agentId, task] = await Promise.all([
    resolveId(api, 'workspace', options.workspace),
    resolveId(api, 'agent', options.agent),
    text === '-' ? readStdin() : text,
  ]);
  const mode = (options.headless && 'headless') ?? (options.enhanced && 'enhanced');
  const run = await api.runs.create({
    workspaceId,
    agentId,
    lenderId: options.lender && (await resolveId(api, 'member', options.lender)),
    task,
    mode,
    base: options.base,
    timeLimitSeconds: options.timeLimit,
    idempotencyKey: options.idempotencyKey,
  });
  tellSteps(run);
  if (options.wait) {
    say(printable(`Launched on ${run.branch}: ${url}/runs/${run.id}`));
    return wait({ api, id: run.id, command });
  }
  const next = run.mode === 'interactive' ? 'attach' : 'wait';
  announce(
    command,
    run,
    `Launched on ${run.branch}: ${url}/runs/${run.id}`,
    `Next: aether ${next} ${run.id}`,
  );
}

async function attach({ api, id, command, ...login }: Target): Promise<void> {
  const [{ attachTerminal }, me] = await Promise.all([
    import('./runs-terminal.ts'),
    api.auth.me({}),
    follow({ api, id }, ({ state }) => state !== 'queued' && state !== 'provisioning'),
  ]);
  const { shell: wanted, ...options } = command.opts();
  if (typeof wanted === 'string' && !/^[1-9]\d*$/.test(wanted))
    command.error("error: --shell takes a shell's number, or nothing for a new one");
  const shell = wanted === true ? (await api.terminals.openShell({ id })).shell : wanted && Number(wanted);
  const outcome = await attachTerminal(login, { ...options, path: terminalPath(id, shell), memberId: me.id });
  if (shell)
    say(
      outcome === 'ended'
        ? 'The shell has ended.'
        : `Detached. To return: aether attach ${id} --shell ${shell}`,
    );
  else if (outcome === 'detached') say('Detached. The run goes on.');
  else describe(await untilSettled({ api, id }));
}

async function logs({ api, id, command }: Target): Promise<void> {
  const response = await api.runs.logs({ id, format: command.opts().raw ? 'raw' : 'text' });
  if (wantsJson(command)) printAnswer(command, { id, text: await response.text() });
  else await deliverFile(response);
}

async function diff({ api, id, command }: Target): Promise<void> {
  const changes = await api.runs.diff({ id, paths: command.opts().paths });
  if (wantsJson(command)) printAnswer(command, changes);
  else process.stdout.write(diffText(changes));
}

async function wait(target: Pick<Target, 'api' | 'id' | 'command'>): Promise<void> {
  const run = await untilSettled(target);
  report(target.command, run);
  if (run.state === 'needs-attention' || run.attention) process.exitCode = 3;
  else if (run.state !== 'completed' && run.state !== 'merged') process.exitCode = 1;
}

async function close({ api, id, command }: Target): Promise<void> {
  report(command, await api.runs.close({ id }));
}

async function kill({ api, id, command }: Target): Promise<void> {
  report(command, await api.runs.kill({ id }));
}

function parseTimeLimit(text: string): number {
  const seconds = parseSeconds(text);
  if (!seconds) throw new InvalidArgumentError('Give a time such as 45m or 2h.');
  return seconds;
}

async function message({ api, id, command }: Target): Promise<void> {
  const [, text = ''] = command.args;
  const sent = await api.runs.message({
    id,
    text: text === '-' ? await readStdin() : text,
    idempotencyKey: command.opts().idempotencyKey,
  });
  announce(command, sent, 'The agent gets it as soon as it can take it.', `Next: aether wait ${id}`);
}
