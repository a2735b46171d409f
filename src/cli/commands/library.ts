import type { Command } from 'commander';
import { connect } from '../connection.ts';
import { nounCommand } from '../nouns.ts';
import { printAnswer } from '../output.ts';

const COLUMNS = ['id', 'name', 'owner', 'updatedAt'];

/** `list` for the nouns whose things are listed with the rest of the Library. */
export function addLibraryCommands(program: Command): void {
  for (const type of ['notebook', 'dashboard', 'document'] as const) {
    nounCommand(program, `${type}s`)
      .command('list')
      .description(`List the ${type}s that you may view, by name`)
      .option('--search <text>', 'Part of the name, in any case')
      .option('--cursor <value>', 'Where the page before ended')
      .action(async (filter: { search?: string; cursor?: string }, command: Command) => {
        const { api } = await connect();
        printAnswer(command, await api.resources.list({ ...filter, types: [type] }), COLUMNS);
      });
  }
}
