// Puts a task into an agent's command line so that it stays text, whatever it looks like.
import { basename } from 'node:path';
import type { RunMode } from '../runs/states.ts';
import { TASK_FILE } from '../supervisor/layout.ts';
import type { Launch } from '../supervisor/protocol.ts';

/** Linux refuses an argument or a variable of 128 KiB. This leaves room for a variable's name. */
const MAX_ARGUMENT_BYTES = 128 * 1024 - 64;

const TASK_POINTER = `Your task is too long for a command line. Read all of it in the file ${TASK_FILE}, then do it.`;

const SHELLS = new Set(['sh', 'bash', 'dash', 'ash', 'ksh', 'zsh']);

/** A backslash with what it may escape, a quote, or the placeholder. */
const SCRIPT_TOKEN = /\\['"\\]|['"]|\{task\}/g;

export function commandFor(
  template: string[],
  task: string,
  mode: RunMode,
): Pick<Launch, 'command' | 'stdin' | 'env'> {
  const scriptAt = indexOfScript(template);
  const fits = (text: string): boolean => Buffer.byteLength(text) <= MAX_ARGUMENT_BYTES;
  const command = template.map((part, index) => {
    const withFile = part.replaceAll('{taskFile}', TASK_FILE);
    if (index === scriptAt) return withTaskVariable(withFile);
    // A space keeps `- [ ] fix login` from being read as an option, also by programs that reject `--`.
    const mayBeOption =
      part.startsWith('{task}') && scriptAt === -1 && !template.slice(0, index).includes('--');
    const filled = withFile.split('{task}').join(mayBeOption && task.startsWith('-') ? ` ${task}` : task);
    return fits(filled) ? filled : withFile.replaceAll('{task}', TASK_POINTER);
  });

  const namesTask = template.some((part) => /\{task(File)?\}/.test(part));
  const unattended = mode !== 'interactive' && { PAGER: 'cat', GIT_PAGER: 'cat', GIT_TERMINAL_PROMPT: '0' };
  return {
    command,
    stdin: mode === 'interactive' ? null : namesTask ? '/dev/null' : TASK_FILE,
    env: { AETHER_TASK: fits(task) ? task : TASK_POINTER, AETHER_TASK_FILE: TASK_FILE, ...unattended },
  };
}

/** Where the script of `sh -c SCRIPT` is, even behind a program such as `env`; otherwise -1. */
function indexOfScript(template: string[]): number {
  const shell = template.findIndex((part) => SHELLS.has(basename(part)));
  const option = template.findIndex((part, index) => index > shell && /^-[a-z]*c[a-z]*$/.test(part));
  return shell === -1 || option === -1 ? -1 : option + 1;
}

/** In a script the task would be code. So the script reads a variable, quoted to suit where it stands. */
function withTaskVariable(script: string): string {
  const variable = `\${AETHER_TASK}`;
  let quote = '';
  return script.replace(SCRIPT_TOKEN, (token) => {
    if (token === '{task}') return quote === '"' ? variable : `${quote}"${variable}"${quote}`;
    // Within single quotes a backslash escapes nothing.
    if (token === quote || (quote === "'" && token === "\\'")) quote = '';
    else if (quote === '' && token.length === 1) quote = token;
    return token;
  });
}
