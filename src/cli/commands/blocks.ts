import type { Command } from 'commander';
import { hasCode } from '../../common/errors.ts';
import type { Block, BlockOperation, EditedBlocks } from '../../common/operations/blocks.ts';
import type { Api } from '../../common/operations/client.ts';
import { connect } from '../connection.ts';
import { textOf } from '../input.ts';
import { resolveId } from '../names.ts';
import { nounCommand } from '../nouns.ts';
import { printAnswer, printLines, say, wantsJson } from '../output.ts';

const FILE = 'A Markdown file; - for the standard input';

type Place = { after?: string; before?: string };

export function addBlockCommands(program: Command): void {
  const verb = (name: string, description: string): Command =>
    nounCommand(program, 'blocks')
      .command(name)
      .description(description)
      .argument('<document>', 'Name or id');
  const onBlock = (name: string, description: string): Command =>
    verb(name, description)
      .argument('<block>', "The block's id")
      .argument('<digest>', 'Its digest when you read it');
  const placed = (command: Command): Command =>
    command
      .option('--after <block>', 'The id of the block that it is to follow')
      .option('--before <block>', 'Or of the block that it is to precede. With neither, it goes at the end');

  verb('list', "Show a document's blocks, each with its id and digest")
    .option('--containing <text>', 'Only blocks with this text, in any case')
    .option('--types <list>', 'Only blocks of these types, such as heading,table', (text) => text.split(','))
    .action(list);
  placed(verb('insert', 'Add Markdown to a document'))
    .argument('<file>', FILE)
    .action(async (_document, file: string, place: Place, command: Command) =>
      edit(command, { op: 'insert', markdown: await textOf(file), ...place }),
    );
  onBlock('replace', 'Replace a block, unless it has changed')
    .argument('<file>', FILE)
    .action(async (_document, id: string, digest: string, file: string, _options, command: Command) =>
      edit(command, { op: 'replace', id, digest, markdown: await textOf(file) }),
    );
  placed(onBlock('move', 'Move a block, unless it has changed')).action(
    (_document, id: string, digest: string, place: Place, command: Command) =>
      edit(command, { op: 'move', id, digest, ...place }),
  );
  onBlock('delete', 'Delete a block, unless it has changed').action(
    (_document, id: string, digest: string, _options, command: Command) =>
      edit(command, { op: 'delete', id, digest }),
  );
  verb('edit', 'Make several block operations, all or none')
    .argument('<file>', 'A JSON list of operations; - for the standard input')
    .action(async (_document, file: string, _options, command: Command) =>
      edit(command, JSON.parse(await textOf(file))),
    );
  verb('rewrite', "Replace a document's whole text, changing only what differs, unless it has been edited")
    .argument('<revision>', 'As `blocks list` gave it')
    .argument('<file>', FILE)
    .action(async (_document, revision: string, file: string, _options, command: Command) => {
      const markdown = await textOf(file);
      await send(command, (api, id) => api.blocks.rewrite({ id, revision, markdown }));
    });
}

async function list(
  document: string,
  filter: { containing?: string; types?: string[] },
  command: Command,
): Promise<void> {
  const { api } = await connect();
  const request = { id: await resolveId(api, 'document', document), ...filter, limit: 500 };
  // The first page's revision: an edit between pages then refuses a rewrite that is based on them.
  const { items, revision, nextCursor } = await api.blocks.list(request);
  for (let cursor = nextCursor; cursor; ) {
    const page = await api.blocks.list({ ...request, cursor });
    items.push(...page.items);
    cursor = page.nextCursor;
  }
  if (wantsJson(command)) return printAnswer(command, { items, nextCursor: null, revision });
  printBlocks(items);
  say(`Revision ${revision}`);
}

function edit(command: Command, operations: BlockOperation | BlockOperation[]): Promise<void> {
  return send(command, (api, id) => api.blocks.edit({ id, operations: [operations].flat() }));
}

/** A refusal prints the current text as data, before the error. */
async function send(command: Command, call: (api: Api, id: string) => Promise<EditedBlocks>): Promise<void> {
  const { api } = await connect();
  try {
    printAnswer(command, await call(api, await resolveId(api, 'document', command.processedArgs[0])));
  } catch (error) {
    if (hasCode(error, 'conflict') && error.details?.blocks) {
      if (wantsJson(command)) printAnswer(command, { error });
      else printBlocks(error.details.blocks as Block[]);
    }
    throw error;
  }
}

function printBlocks(blocks: Block[]): void {
  for (const { id, digest, type, markdown } of blocks)
    printLines(`@@ ${id} ${digest} ${type}\n${markdown}\n`);
}
