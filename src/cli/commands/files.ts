import type { Command } from 'commander';
import { nounCommand } from '../nouns.ts';

export function addFileCommands(program: Command): void {
  nounCommand(program, 'files')
    .command('upload-folder')
    .description('Upload a folder with all that it holds, but for links and .git')
    .argument('<dir>', 'The folder to send')
    .argument(
      '[path]',
      "The folder to put its files in, or . for the top. The folder's own name unless given",
    )
    .option('--workspace <name>', "A workspace's files, and not your home's")
    .option('--branch <value>', "The workspace's base branch unless given")
    .option('--run <name>', "A live run's checkout, and not your home")
    .option('--overwrite', 'Replace files that differ')
    .option('--message <value>', "In a workspace, the commit's message")
    .action(async (dir: string, path: string | undefined, _, command: Command) =>
      (await import('./files-folders.ts')).uploadFolder(command, dir, path),
    );

  program
    .command('config')
    .description("An agent's configuration in your home")
    .command('push')
    .description("Upload an agent's configuration folder, without credentials and runtime files")
    .argument('<dir>', 'The folder on this machine, such as ~/.claude')
    .requiredOption('--agent <name>', 'Name or id')
    .option('--to <folder>', 'Where it goes in your home. Where the agent reads it unless given')
    .option('--overwrite', 'Replace files that differ')
    .action(async (dir: string, _, command: Command) =>
      (await import('./files-folders.ts')).pushConfiguration(command, dir),
    );
}
