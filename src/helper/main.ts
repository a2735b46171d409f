// The command with which an agent, inside its sandbox, talks to the runs beside it and to people.
import { Command, InvalidArgumentError } from 'commander';
import type { Verb } from '../common/coordination/calls.ts';
import { HELPER_COMMAND } from '../common/coordination/limits.ts';
import { AetherError, messageOf } from '../common/errors.ts';
import { ask, call, DESCRIPTIONS, readInbox, USUAL_WAIT_SECONDS } from './calling.ts';

const NO_ANSWER_YET = 3;

function print(answer: unknown): void {
  console.log(JSON.stringify(answer, null, 2));
}

function seconds(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('Give a number of seconds.');
  return Number(text);
}

async function askAndPrint(
  text: string,
  { wait, option, to }: { wait: number; option?: string[]; to?: string },
): Promise<void> {
  const { id, answer } = await ask({ text, to, options: option }, wait);
  if (answer) return console.log(answer.text);
  console.error(
    `No answer to ${id} yet. Do what you can meanwhile, then: ${HELPER_COMMAND} inbox --wait ${USUAL_WAIT_SECONDS}`,
  );
  process.exitCode = NO_ANSWER_YET;
}

const program = new Command(HELPER_COMMAND).description(
  'Talk to the runs that work beside you, and to people.',
);
const verb = (name: Verb): Command => program.command(name).description(DESCRIPTIONS[name]);

verb('status').action(async () => print(await call('status', {})));
verb('send')
  .arguments('<to> <text>')
  .action(async (to: string, text: string) => print(await call('send', { to, text })));
verb('inbox')
  .option('--ack <ids...>', 'first acknowledge this mail')
  .option('--wait <seconds>', 'wait this long for mail, if there is none', seconds, 0)
  .action(async ({ ack = [], wait }: { ack?: string[]; wait: number }) => print(await readInbox(ack, wait)));
verb('ask')
  .argument('<text>')
  .option('--to <id>', "a task's or a run's id; a person unless given")
  .option('--option <answers...>', 'likely answers, for a person to choose from')
  .option('--wait <seconds>', `then exit with ${NO_ANSWER_YET}`, seconds, USUAL_WAIT_SECONDS)
  .action(askAndPrint);
verb('reply')
  .arguments('<id> <text>')
  .action(async (id: string, text: string) => print(await call('reply', { id, text })));
verb('report')
  .argument('<text>')
  .option('--blocked', 'you could not finish, so a person must look at your work')
  .action(async (text: string, { blocked }: { blocked?: true }) =>
    print(await call('report', { text, blocked })),
  );
program
  .command('mcp')
  .description('Offer the same as an MCP server, on standard input and output')
  .action(async () => (await import('./mcp.ts')).serveMcp());

await program.parseAsync().catch((error: unknown) => {
  console.error([messageOf(error), error instanceof AetherError && error.remedy].filter(Boolean).join(' '));
  process.exitCode = 1;
});
