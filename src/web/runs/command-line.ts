// An agent's command is a list of arguments that no shell sees. People type it as they would in one.

export type SplitCommand = { words: string[]; problem: null } | { words: null; problem: string };

const PIECE =
  /(?<space>\s+)|\\\r?\n|\\(?<escaped>.)|'(?<single>[^']*)'|"(?<double>(?:[^"\\]|\\.)*)"|(?<plain>[^\s'"\\]+)/gsy;

const NEEDS_SHELL = /[|&;<>`$]/;

/** Splits at spaces, with a POSIX shell's quotes and backslashes. What only a shell could do is refused. */
export function splitCommand(line: string): SplitCommand {
  const words: string[] = [];
  let word: string | null = null;
  let end = 0;
  for (const piece of line.matchAll(PIECE)) {
    end += piece[0].length;
    const { space, escaped, single, double, plain } = piece.groups ?? {};
    const problem = plain && problemOf(plain, word === null && words.length === 0);
    if (problem) return refuse(problem);
    const text = escaped ?? single ?? double?.replace(/\\\n|\\(["\\$`])/g, '$1') ?? plain;
    if (text !== undefined) word = (word ?? '') + text;
    if (space && word !== null) {
      words.push(word);
      word = null;
    }
  }
  if (line[end] === '\\') return refuse('The line ends with a backslash.');
  if (end < line.length) return refuse(`A ${line[end]} quote is not closed.`);
  if (word !== null) words.push(word);
  return { words, problem: null };
}

function problemOf(unquoted: string, startsLine: boolean): string | undefined {
  const special = NEEDS_SHELL.exec(unquoted)?.[0];
  if (special) return `No shell runs this line, so ${special} would not work. Wrap it in sh -c '…'.`;
  if (startsLine && /^\w+=/.test(unquoted)) return 'To set a variable, start the line with env.';
  // Phones and word processors turn quotes into these.
  return /^[“‘]/.test(unquoted) ? 'Curly quotes do not group words. Use straight ones.' : undefined;
}

/** The line that `splitCommand` splits into these words. */
export function joinCommand(words: string[]): string {
  return words.map((word, index) => (isPlain(word, index) ? word : quoted(word))).join(' ');
}

function isPlain(word: string, index: number): boolean {
  return /^[\w@%+=:,./{}-]+$/.test(word) && !(index === 0 && word.includes('='));
}

function quoted(word: string): string {
  return word.includes("'") ? `"${word.replace(/["\\$`]/g, '\\$&')}"` : `'${word}'`;
}

function refuse(problem: string): SplitCommand {
  return { words: null, problem };
}
