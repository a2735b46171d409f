// The settings of runs whose commands need more than their operation says.
import type { Command } from 'commander';
import { connect } from '../connection.ts';
import { ask, readStdin } from '../input.ts';
import { resolveId } from '../names.ts';
import { nounCommand } from '../nouns.ts';
import { printAnswer, say } from '../output.ts';

export function addRunSettingCommands(program: Command): void {
  nounCommand(program, 'variables')
    .command('set')
    .description('Set a variable or a secret, for runs that start from now on')
    .argument('<workspace>', 'name or id')
    .argument('<name>')
    .argument('[value]', 'asked for, or read from the standard input, unless given')
    .option('--secret', 'never show it again. Its value may not be an argument')
    .option('--no-secret', 'make a secret an ordinary variable, with this new value')
    .action(setVariable);

  nounCommand(program, 'setup')
    .command('set')
    .description("Set the script that runs in each run's checkout before its agent")
    .argument('<workspace>', 'name or id')
    .argument('<script>', 'its text; - for the standard input; empty to remove it')
    .action(async (workspace: string, text: string, _options: unknown, command: Command) => {
      const { api } = await connect();
      const id = await resolveId(api, 'workspace', workspace);
      printAnswer(command, await api.setup.set({ id, script: text === '-' ? await readStdin() : text }));
    });

  nounCommand(program, 'steering')
    .command('allow')
    .description('Let a teammate steer every run of yours that they may view, and so read your home')
    .argument('<member>', 'name, email or id')
    .action(async (member: string, _options: unknown, command: Command) => {
      const { api } = await connect();
      const steerers = await api.steering.allow({ memberId: await resolveId(api, 'member', member) });
      say('They can now type in your runs, and so read your home, with any keys and sign-ins kept there.');
      printAnswer(command, steerers, ['name', 'email']);
    });
}

async function setVariable(
  workspace: string,
  name: string,
  given: string | undefined,
  { secret }: { secret?: boolean },
  command: Command,
): Promise<void> {
  if (secret && given !== undefined) {
    command.error(
      'error: other users can read a command line. Leave the value out, and type it or pipe it in',
    );
  }
  const { api } = await connect();
  const id = await resolveId(api, 'workspace', workspace);
  const value = given ?? (await (process.stdin.isTTY ? ask(`${name}: `, { secret: true }) : readStdin()));
  printAnswer(command, await api.variables.set({ id, name, value, secret }));
}
