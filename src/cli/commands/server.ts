import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Command } from 'commander';
import type { ConfigOptions, Finding, RunningServer } from '../../server/index.ts';
import { readStdin } from '../input.ts';
import { aligned, print, say, wantsJson } from '../output.ts';

/** Every chunk of the build lies beside the other programs and the web app. */
const distDir = dirname(fileURLToPath(import.meta.url));

const STOP_PATIENCE_MS = 10_000;
export const DATA_HELP = 'the data directory (default: ~/.local/share/aether)';

interface InitOptions extends ConfigOptions {
  org: string;
  email: string;
  name?: string;
}

export function addServerCommands(program: Command): void {
  program
    .command('serve')
    .description('Run the server')
    .option('--data <dir>', DATA_HELP)
    .option('--port <port>', 'the port to listen on (default: 8088)')
    .option('--host <host>', 'the address to listen on (default: 127.0.0.1)')
    .option('--min-free-disk <size>', 'the free space below which no run starts (default: 1G)')
    .action(serve);

  program
    .command('init')
    .description('Create the first admin without a browser, and print a token of theirs')
    .option('--data <dir>', DATA_HELP)
    .requiredOption('--org <name>', "the org's name")
    .requiredOption('--email <email>', "the admin's email address")
    .option('--name <name>', "the admin's name (default: the address up to its @)")
    .requiredOption('--password-stdin', 'read the password from the standard input')
    .action(init);

  program
    .command('recover')
    .description("On the server's host: print a one-time link that sets an account's password")
    .argument('<email>', "the account's address")
    .option('--data <dir>', DATA_HELP)
    .option('--port <port>', "the server's port, for the link (default: 8088)")
    .action(printRecoveryLink);

  program
    .command('doctor')
    .description("Check this host, with the server's settings, and name each remedy")
    .option('--data <dir>', DATA_HELP)
    .action(doctor);
}

async function serve(options: ConfigOptions): Promise<void> {
  const { loadConfig, startServer } = await import('../../server/index.ts');
  const config = loadConfig(process.env, options);
  const server = await startServer({ config, distDir });
  // Work that nobody awaits has no caller to tell. It must not take everyone's connections down with it.
  process.on('unhandledRejection', (err) => server.platform.log.error({ err }, 'unhandled rejection'));
  process.on('SIGINT', () => void stop(server));
  process.on('SIGTERM', () => void drainAndStop(server));

  // One write, so that whatever reads this output and sees the address also has the link.
  const setup =
    server.setupLink && `\n\nOpen this one-time link to create the first admin:\n\n  ${server.setupLink}\n`;
  print(`Aether is running at ${server.url}\nData is kept in ${config.dataDir}${setup ?? ''}`);
}

let stopping: Promise<void> | undefined;

/** A second signal ends the wait. */
async function drainAndStop(server: RunningServer): Promise<void> {
  if (!server.platform.shutdown.hasBegun) await server.drain();
  await stop(server);
}

/** Nothing is lost by an abrupt end, so a tidy one is given only so long. */
async function stop(server: RunningServer): Promise<void> {
  setTimeout(() => process.exit(1), STOP_PATIENCE_MS);
  stopping ??= server.stop();
  await stopping;
  process.exit(0);
}

async function init({ org, email, name, data }: InitOptions, command: Command): Promise<void> {
  const { initialize, loadConfig } = await import('../../server/index.ts');
  const config = loadConfig(process.env, { data });
  if (process.stdin.isTTY) say('Type the password, then Enter and Ctrl-D.');
  const token = await initialize({ config, distDir }, { org, email, name, password: await readStdin() });
  print(wantsJson(command) ? JSON.stringify({ token }) : token);
}

async function printRecoveryLink(email: string, options: ConfigOptions, command: Command): Promise<void> {
  const { loadConfig, recover } = await import('../../server/index.ts');
  const config = loadConfig(process.env, options);
  const link = await recover({ config, distDir }, email);
  print(wantsJson(command) ? JSON.stringify({ link }) : link);
  say('Open it within an hour. It works once.');
  if (!config.publicUrl) say('If the server is at another address, put that at the start of the link.');
}

async function doctor(options: ConfigOptions, command: Command): Promise<void> {
  const { diagnose, loadConfig } = await import('../../server/index.ts');
  const checks = await diagnose(loadConfig(process.env, options), distDir);
  const ok = checks.every(({ status }) => status !== 'failed');
  const rowsOf = ({ status, name, message, remedy }: Finding): string[][] => [
    [status, name, message],
    ...(remedy ? [['', '', remedy]] : []),
  ];
  print(wantsJson(command) ? JSON.stringify({ ok, checks }, null, 2) : aligned(checks.flatMap(rowsOf)));
  if (!ok) process.exitCode = 1;
}
