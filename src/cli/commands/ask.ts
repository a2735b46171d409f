import type { Command } from 'commander';
import type { AskOptions } from './ask-turn.ts';

export function addAskCommand(program: Command): void {
  program
    .command('ask')
    .description('Ask an assistant, and stream its reply. Exits 3 if it needs a person and has no terminal')
    .argument('<text...>', 'The message, or - to read it from stdin')
    .option('--chat <chat>', 'go on in this chat, by name or id')
    .option('--notebook <notebook>', 'the notebook that it is about')
    .option('--assistant <assistant>', 'for a new chat; the Analyst unless given')
    .action(async (words: string[], options: AskOptions, command: Command) => {
      if (options.chat && options.assistant)
        command.error('error: a chat keeps its assistant, so give --chat or --assistant');
      const { ask } = await import('./ask-turn.ts');
      process.exitCode = await ask(words.join(' '), options, command);
    });
}
