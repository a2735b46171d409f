import { type Command, InvalidArgumentError } from 'commander';
import { isPort, SSH_ALIAS, SSH_USERS } from '../../common/ssh/names.ts';
import { connect } from '../connection.ts';
import { nounCommand } from '../nouns.ts';
import { print, say, wantsJson } from '../output.ts';

export function addSshCommands(program: Command): void {
  nounCommand(program, 'ssh')
    .command('add-key')
    .description('Add an SSH public key, which acts as you')
    .argument('<file>', 'a .pub file; - for the standard input')
    .option('--name <name>', "the key's comment unless given")
    .action(async (file: string, { name }: { name?: string }, command: Command) => {
      const { readPublicKey } = await import('./ssh-config.ts');
      const { text } = await readPublicKey(file);
      const key = await (await connect()).api.ssh.addKey({ key: text, name });
      if (wantsJson(command)) print(JSON.stringify(key, null, 2));
      else say(`Added "${key.name}", ${key.fingerprint}.`);
    });

  program
    .command('ssh-config')
    .description('Set up ssh, git and your editor to reach your runs and your environment')
    .option('--name <name>', 'the host name to use with ssh', aliasOf, SSH_ALIAS)
    .option('--key <file>', 'use this key, and add it to your account if it is new')
    .option('--file <file>', 'the configuration to edit (default: ~/.ssh/config)')
    .option('--print', 'print the entry, and leave the configuration as it is')
    .option('--remove', 'take the entry out')
    .action(async (options) => (await import('./ssh-config.ts')).configureSsh(options));

  program
    .command('forward')
    .description("Open a port of a run, such as its dev server's, on this machine")
    .argument('<run>', `the run, or ${SSH_USERS.environment} for your environment`)
    .argument('<port>', 'the port inside', portOf)
    .option('--local <port>', 'the port here; 0 for any (default: the same, if it is free)', (text) =>
      text === '0' ? 0 : portOf(text),
    )
    .action(async (run: string, port: number, { local }: { local?: number }, command: Command) => {
      const { forward } = await import('./forward.ts');
      await forward({ run, port, local, asJson: wantsJson(command) });
    });
}

function portOf(text: string): number {
  if (/^\d+$/.test(text) && isPort(Number(text))) return Number(text);
  throw new InvalidArgumentError('A port is a number from 1 to 65535.');
}

function aliasOf(text: string): string {
  if (/^[a-z][a-z0-9._-]{0,62}$/.test(text)) return text;
  throw new InvalidArgumentError('Use lower-case letters, digits, dots and dashes.');
}
