#!/usr/bin/env node
import { CommanderError } from 'commander';
import { withSqlAsArgument } from './commands/queries.ts';
import { explain } from './failure.ts';
import { printable, say } from './output.ts';
import { createProgram } from './program.ts';

// As in `aether runs | head`: the reader has all that it wants.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit(0);
});

try {
  const words = withSqlAsArgument(process.argv.slice(2));
  const program = await createProgram(words);
  await program.parseAsync(words, { from: 'user' });
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else {
    const { message, remedy } = explain(error);
    say(`error: ${message.split('\n').map(printable).join('\n')}`);
    if (remedy) say(remedy);
    process.exitCode = 1;
  }
}
