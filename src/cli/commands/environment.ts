// `aether terminal`: a shell, or one command, in the member's environment.
import { type Command, InvalidArgumentError } from 'commander';
import { environmentTerminalPath } from '../../common/homes/sockets.ts';
import { type Connection, connect } from '../connection.ts';
import { printAnswer, say } from '../output.ts';
import { currentLogin } from '../saved-login.ts';

const PROGRESS_MS = 1000;

export function addEnvironmentCommands(program: Command): void {
  const terminal = program
    .command('terminal')
    .description('Open a shell in your environment, or return to it; Ctrl-] detaches')
    .option('--new', 'open another shell')
    .option('--shell <number>', 'join the shell of this number', shellNumber)
    .action(openTerminal);
  terminal
    .command('exec')
    .description('Run one command in your environment, and exit with its status')
    .usage('-- <command...>')
    .argument('<command...>', 'a program and its arguments, which no shell reads')
    .action(exec);
  terminal
    .command('stop')
    .description('End its shells and programs. Your home and what you installed stay')
    .action(async (_, command: Command) => printAnswer(command, await (await connect()).api.env.stop({})));
}

function shellNumber(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("It must be a shell's number.");
}

async function exec(command: string[]): Promise<void> {
  const [{ execute }, login] = await Promise.all([import('./environment-exec.ts'), currentLogin()]);
  process.exitCode = await execute(login, command);
}

async function openTerminal(options: { new?: true; shell?: number }): Promise<void> {
  // Piped input is a script, which ends when it does.
  if (!process.stdin.isTTY && options.shell === undefined) return exec(['sh', '-c', 'exec "$SHELL"']);
  const connection = await connect();
  const open = options.new ? undefined : (options.shell ?? (await connection.api.env.get({})).shells.at(-1));
  await joinShell(connection, open ?? (await openShell(connection)));
}

/** The command waits at the new shell's prompt. Resolves when the member has left it. */
export async function openTerminalWith(connection: Connection, typed: string): Promise<void> {
  await joinShell(connection, await openShell(connection, typed));
}

/** The first start on Docker builds an image, so its progress is told. */
async function openShell({ api }: Connection, typed?: string): Promise<number> {
  let told: string | null = null;
  const timer = setInterval(async () => {
    const [asked] = await Promise.allSettled([api.env.get({})]);
    const detail = asked.status === 'fulfilled' ? asked.value.detail : told;
    if (detail && detail !== told) say(detail);
    told = detail;
  }, PROGRESS_MS);
  return (await api.env.openShell({ typed }).finally(() => clearInterval(timer))).shell;
}

async function joinShell({ api, ...login }: Connection, shell: number): Promise<void> {
  const [{ attachTerminal }, me] = await Promise.all([import('./runs-terminal.ts'), api.auth.me({})]);
  const outcome = await attachTerminal(login, { path: environmentTerminalPath(shell), memberId: me.id });
  say(outcome === 'ended' ? 'The shell has ended.' : `Detached. To return: aether terminal --shell ${shell}`);
}
