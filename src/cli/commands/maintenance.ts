// Commands that work on a data directory, with the server's own settings.
import type { Command } from 'commander';
import { formatBytes } from '../../common/bytes.ts';
import type { ConfigOptions } from '../../server/index.ts';
import { readStdin } from '../input.ts';
import { print, say, wantsJson } from '../output.ts';
import { DATA_HELP } from './server.ts';

const loadServer = (): Promise<typeof import('../../server/index.ts')> => import('../../server/index.ts');

export function addMaintenanceCommands(program: Command): void {
  const command = (parent: Command, name: string, description: string): Command =>
    parent.command(name).description(description).option('--data <dir>', DATA_HELP);
  command(program, 'backup', 'Copy an embedded server, which may be running, into one file')
    .argument('<file>')
    .action(backUp);
  command(program, 'restore', 'Unpack a backup into an empty data directory')
    .argument('<file>')
    .action(restore);
  command(
    program,
    'migrate-store',
    "Move a stopped server's data to the PostgreSQL and S3 that its settings name",
  ).action(move);
  const keys = program.command('keys').description("The server's master key");
  command(keys, 'rotate', 'Encrypt every secret anew, under a new master key. Every server must be stopped')
    .option('--new-key-stdin', 'read the new key from the standard input; else one is generated')
    .action(rotate);
}

function report(command: Command, answer: object, lines: (string | false)[]): void {
  if (wantsJson(command)) print(JSON.stringify(answer));
  for (const line of lines) if (line) say(line);
}

async function backUp(file: string, options: ConfigOptions, command: Command): Promise<void> {
  const server = await loadServer();
  const backup = await server.backUp(server.loadConfig(process.env, options), file);
  report(command, backup, [
    `Saved ${formatBytes(backup.bytes)} in ${backup.file}.`,
    ...backup.unreadable.map((path) => `Left out, since this user may not read it: ${path}`),
    backup.hasKey
      ? "Guard it: it holds the master key, and so every stored secret, and members' homes with their logins."
      : "Guard it: it holds members' homes with their logins. Keep AETHER_MASTER_KEY too: it is not in there.",
  ]);
}

async function restore(file: string, options: ConfigOptions, command: Command): Promise<void> {
  const server = await loadServer();
  const restored = await server.restoreBackup(server.loadConfig(process.env, options), file);
  report(command, restored, [
    `Restored the backup of ${restored.createdAt} into ${restored.dataDir}.`,
    !restored.hasKey && 'Start it with the AETHER_MASTER_KEY that it had.',
  ]);
}

async function move(options: ConfigOptions, command: Command): Promise<void> {
  const server = await loadServer();
  const moved = await server.migrateStore(server.loadConfig(process.env, options));
  report(command, moved, [
    moved.rows !== null && `Rows copied to PostgreSQL: ${moved.rows}.`,
    moved.blobs !== null && `Files copied to S3: ${moved.blobs}.`,
    moved.rows === null && moved.blobs === null && 'It is all there already.',
    'Start the server with the same settings and data directory.',
  ]);
}

async function rotate(options: ConfigOptions & { newKeyStdin?: true }, command: Command): Promise<void> {
  const server = await loadServer();
  const newKey = options.newKeyStdin && (await readStdin()).trim();
  if (newKey !== undefined && newKey.length < 32) command.error('error: a key needs at least 32 characters.');
  const rotation = await server.rotateKeys(server.loadConfig(process.env, options), newKey);
  const { secrets, keyFile } = rotation;
  report(command, rotation, [
    secrets === null ? 'The data is under that key already.' : `Secrets encrypted anew: ${secrets}.`,
    keyFile ? `The key is in ${keyFile}.` : 'Set AETHER_MASTER_KEY to the new key before starting a server.',
    secrets !== null && 'Make a new backup: those from before open with the old key.',
  ]);
}
