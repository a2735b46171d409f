import type { Command } from 'commander';
import type { NotebookDiff } from '../../common/operations/versions.ts';
import { connect } from '../connection.ts';
import { resolveId } from '../names.ts';
import { nounCommand } from '../nouns.ts';
import { print, printAnswer, printable, say, wantsJson } from '../output.ts';

const SIGNS = { added: '+', removed: '-', none: ' ' };

export function addVersionCommands(program: Command): void {
  nounCommand(program, 'versions')
    .command('diff')
    .description('Show, cell by cell, what changed in a version of a notebook')
    .argument('<notebook>', 'Name or id')
    .argument('[version]', "The version's id", 'current')
    .option('--since', 'Show what has changed since that version instead')
    .action(async (notebook: string, version: string, { since }: { since?: boolean }, command: Command) => {
      const { api } = await connect();
      const id = await resolveId(api, 'notebook', notebook);
      const diff = await api.versions.diff({ id, version, since });
      if (wantsJson(command)) printAnswer(command, diff);
      else printDiff(diff);
    });
}

function printDiff({ cells, parameters }: NotebookDiff): void {
  if (cells.length + parameters.length === 0) say('No changes.');
  for (const note of parameters) print(printable(`@@ Parameter ${note}`));
  for (const { label, change, notes, lines } of cells) {
    print(printable(`@@ ${[`${label} ${change}`, ...notes].join('; ')}`));
    for (const run of lines) {
      for (const line of run.text.split('\n')) print(`${SIGNS[run.change]} ${printable(line)}`);
    }
  }
}
