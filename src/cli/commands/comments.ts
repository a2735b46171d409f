// A conversation is printed whole, since a table would cut it short.
import type { Command } from 'commander';
import type { Api } from '../../common/operations/client.ts';
import type { ChatMessage, Writing } from '../../common/operations/comments.ts';
import { addressesPlanner, whyUnanswered } from '../../common/planner/address.ts';
import { connect } from '../connection.ts';
import { resolveId } from '../names.ts';
import { nounCommand } from '../nouns.ts';
import { print, printAnswer, printable, say, wantsJson } from '../output.ts';

export function addCommentCommands(program: Command): void {
  nounCommand(program, 'comments')
    .command('get')
    .description('Show a thread with its comments')
    .argument('<resource>', 'Name or id')
    .argument('<thread-id>', "The thread's id")
    .action(async (name: string, threadId: string, _options: unknown, command: Command) => {
      const { api } = await connect();
      const thread = await api.comments.get({ id: await resolveId(api, 'resource', name), threadId });
      if (wantsJson(command)) return printAnswer(command, thread);
      const { quote, state, resolvedBy, orphaned, comments } = thread;
      print(printable(`> ${quote}`));
      print(
        printable(`${state}${resolvedBy ? ` by ${resolvedBy.name}` : ''}${orphaned ? ', orphaned' : ''}`),
      );
      print('');
      printConversation(comments);
    });

  nounCommand(program, 'chat')
    .command('show')
    .description("Print the end of a document's chat, oldest first")
    .argument('<document>', 'Name or id')
    .action(async (name: string, _options: unknown, command: Command) => {
      const { api } = await connect();
      const page = await api.chat.list({ id: await resolveId(api, 'document', name) });
      if (wantsJson(command)) return printAnswer(command, page);
      if (page.items.length === 0) say('None.');
      if (page.nextCursor) say('There are earlier messages: see aether chat list.');
      printConversation(page.items.reverse());
    });
}

/** Says whether the Planner will answer a message that has been sent to it. */
export async function tellOfPlanner(api: Api, { id, body }: { id: string; body: string }): Promise<void> {
  if (!addressesPlanner(body)) return;
  const [models, { actions }] = await Promise.all([api.models.list({}), api.resources.get({ id })]);
  const why = whyUnanswered({ hasModel: models.items.length > 0, mayEdit: actions.includes('edit') });
  say(why ?? `Next: aether planner turns ${id} --wait, then aether chat show ${id}`);
}

function printConversation(writings: (Writing & Partial<ChatMessage>)[]): void {
  for (const { id, author, assistant, createdAt, text, deleted } of writings) {
    print(printable(`${assistant ? `${assistant.name} for ` : ''}${author.name}  ${createdAt}  ${id}`));
    for (const line of (deleted ? '(deleted)' : text).split(/\r?\n/)) print(`  ${printable(line)}`);
  }
}
