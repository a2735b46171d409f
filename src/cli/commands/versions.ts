import type { Command } from 'commander';
import type { PartChange } from '../../common/operations/versions.ts';
import { connect } from '../connection.ts';
import { resolveId } from '../names.ts';
import { nounCommand } from '../nouns.ts';
import { print, printAnswer, printable, say, wantsJson } from '../output.ts';

const SIGNS = { added: '+', removed: '-', none: ' ' };

export function addVersionCommands(program: Command): void {
  addDiff(nounCommand(program, 'versions'), 'notebook');
  addDiff(nounCommand(program, 'documents'), 'document');
}

function addDiff(noun: Command, type: 'notebook' | 'document'): void {
  noun
    .command('diff')
    .description(`Show what changed in a version of a ${type}`)
    .argument(`<${type}>`, 'Name or id')
    .argument('[version]', "The version's id", 'current')
    .option('--since', 'Show what has changed since that version instead')
    .action(async (name: string, version: string, { since }: { since?: boolean }, command: Command) => {
      const { api } = await connect();
      const input = { id: await resolveId(api, type, name), version, since };
      const diff = await (type === 'notebook' ? api.versions.diff(input) : api.documents.diff(input));
      if (wantsJson(command)) printAnswer(command, diff);
      else if ('cells' in diff) printDiff(diff.cells, diff.parameters);
      else printDiff(diff.blocks, []);
    });
}

export function printDiff(parts: PartChange[], parameters: string[]): void {
  if (parts.length + parameters.length === 0) say('No changes.');
  for (const note of parameters) print(printable(`@@ Parameter ${note}`));
  for (const { label, change, notes, lines } of parts) {
    print(printable(`@@ ${[`${label} ${change}`, ...notes].join('; ')}`));
    for (const run of lines) {
      for (const line of run.text.split('\n')) print(`${SIGNS[run.change]} ${printable(line)}`);
    }
  }
}
