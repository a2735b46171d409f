import { type Command, Option } from 'commander';
import { describeFile } from '../../common/documents/file-status.ts';
import { AetherError, hasCode } from '../../common/errors.ts';
import type { Conflict, DocumentStatus, Side } from '../../common/operations/document-files.ts';
import { connect } from '../connection.ts';
import { resolveId } from '../names.ts';
import { nounCommand } from '../nouns.ts';
import { print, printAnswer, printable, printLines, wantsJson } from '../output.ts';

export function addDocumentFileCommands(program: Command): void {
  const documents = nounCommand(program, 'documents');
  documents
    .command('status')
    .description("Show a document's workspace, and how the document and its file differ")
    .argument('<document>', 'Name or id')
    .option('--diff', 'Include the uncommitted edits')
    .action(async (document: string, { diff }: { diff?: boolean }, command: Command) => {
      const { api } = await connect();
      const status = await api.documents.status({ id: await resolveId(api, 'document', document), diff });
      if (wantsJson(command)) printAnswer(command, status);
      else printStatus(status);
    });
  documents
    .command('pull')
    .description("Merge the changes of a document's file into the document")
    .argument('<document>', 'Name or id')
    .addOption(
      new Option('--keep <side>', 'Whose lines to keep where both have changed').choices([
        'document',
        'file',
        'both',
      ]),
    )
    .action(async (document: string, { keep }: { keep?: Side }, command: Command) => {
      const { api } = await connect();
      const id = await resolveId(api, 'document', document);
      printAnswer(command, await api.documents.pull({ id, keep }).catch(showConflicts));
    });
}

function printStatus({ tied, workspace, file }: DocumentStatus): void {
  if (!workspace) print(tied ? 'Tied to a workspace that you may not view.' : 'Not tied to a workspace.');
  else if (!file) print(printable(`Tied to ${workspace.name}, with no file.`));
  else printLines(`${file.path} on ${file.branch}, in ${workspace.name}\n${describeFile(file)}`);
  if (file?.edited && file.diff) printLines(`\n${file.diff.replaceAll('\r\n', '\n').trimEnd()}`);
}

function showConflicts(error: unknown): never {
  if (!hasCode(error, 'conflict') || !error.details?.conflicts) throw error;
  for (const { document, file } of error.details.conflicts as Conflict[])
    printLines(`<<<<<<< document\n${document}=======\n${file}>>>>>>> file`);
  throw new AetherError('conflict', error.message, {
    remedy: 'Pull again with --keep document, --keep file or --keep both.',
  });
}
