import { type Command, InvalidArgumentError, Option } from 'commander';
import { CHOSEN_TYPES, type ChosenType, FILE_TYPES } from '../../common/results/file-types.ts';
import type { Parameter } from '../../common/sql/parameter.ts';
import { FORMATS, PARAMETER_TYPES, type QueryOptions } from './queries-options.ts';

export function addQueryCommands(program: Command): void {
  const choice = (flags: string, help: string, choices: string[]): Option =>
    new Option(flags, help).choices(choices);
  program
    .command('query')
    .description('Run SQL on files or on a database')
    .argument('<sql>', 'one or more statements; - for the standard input')
    .addOption(
      new Option('--connector <name>', 'the database to ask; the built-in DuckDB unless given').conflicts([
        'file',
        'table',
      ]),
    )
    .option(
      '--file <table=path>',
      'a CSV, TSV, JSON, JSON Lines, Parquet or xlsx file, as a table for this query alone',
      collecting(parseFile),
    )
    .option('--table <name>', 'a table that was uploaded before', collecting(String))
    .option(
      '--param <name=value>',
      'a value for {{name}}: text, unless typed as in n:number=7',
      collecting(parseParam),
    )
    .option('--limit <n>', 'the most rows to give; all unless given', wholeNumber(1))
    .addOption(choice('--format <format>', "table, unless the output's extension says otherwise", FORMATS))
    .option('-o, --output <path>', 'write to a file, not to the standard output')
    .option('--raw', "in CSV, put no ' before text that a spreadsheet would run")
    .option('--read-only', 'refuse anything that writes to the database')
    .optionsGroup('Reading files (each is worked out from the file unless given):')
    .addOption(choice('--file-type <type>', 'csv stands for any delimited text', [...FILE_TYPES]))
    .option('--sheet <name>', 'the sheet of a workbook, or the key of the array in a JSON object')
    .option('--types <column=type>', `a column's type: ${CHOSEN_TYPES.join(', ')}`, parseTypes)
    .addOption(choice('--separator <mark>', 'what stands between fields', [',', ';', 'tab', '|']))
    .option('--header', 'the first row names the columns')
    .option('--no-header', 'the first row is data')
    .option('--skip-rows <n>', 'rows above the table to leave out', wholeNumber(0))
    .option('--footer', 'leave out remarks and a total below the table')
    .option('--no-footer', 'keep every row')
    .addOption(choice('--decimal <mark>', 'the decimal mark', ['.', ',']))
    .addOption(
      choice('--date-order <order>', 'whether 03/04/2024 has the day or the month first', ['dmy', 'mdy']),
    )
    .addOption(
      choice('--encoding <name>', 'utf-8 unless given', ['utf-8', 'utf-16le', 'utf-16be', 'windows-1252']),
    )
    .action(async (sql: string, options: QueryOptions, command: Command) => {
      const { runQuery } = await import('./queries-run.ts');
      await runQuery(command, sql, options);
    });
}

/** SQL that opens with a comment, as a saved query often does, would be taken for an option. This moves it last. */
export function withSqlAsArgument(words: string[]): string[] {
  const at = words.findIndex((word) => /^--[^=]*\s/.test(word));
  if (words.find((word) => !word.startsWith('-')) !== 'query' || at < 0 || words.includes('--')) return words;
  return [...words.toSpliced(at, 1), '--', ...words.slice(at, at + 1)];
}

function collecting<Item>(parse: (text: string) => Item): (text: string, earlier?: Item[]) => Item[] {
  return (text, earlier = []) => [...earlier, parse(text)];
}

function wholeNumber(least: number): (text: string) => number {
  return (text) => {
    if (/^\d{1,15}$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number, ${least} or more.`);
  };
}

/** A path alone is named after its file. */
function parseFile(text: string): [string | undefined, string] {
  const [, table, path] = /^(?:([^=/]*)=)?(.*)$/s.exec(text) ?? [];
  if (table === '' || !path) throw new InvalidArgumentError('Write it as TABLE=PATH.');
  return [table, path];
}

function parseTypes(text: string, earlier?: Record<string, ChosenType>): Record<string, ChosenType> {
  const [, column, typeName] = /^(.+)=(.*)$/s.exec(text) ?? [];
  const type = CHOSEN_TYPES.find((known) => known === typeName);
  if (column === undefined || !type)
    throw new InvalidArgumentError(`Write it as COLUMN=TYPE, with one of ${CHOSEN_TYPES.join(', ')}.`);
  return { ...earlier, [column]: type };
}

function parseParam(text: string): [string, Parameter] {
  const [, name, typeName = 'text', value] = /^([^:=]+)(?::([^=]*))?=(.*)$/s.exec(text) ?? [];
  if (name === undefined || value === undefined)
    throw new InvalidArgumentError('Write it as NAME=VALUE or NAME:TYPE=VALUE.');
  const type = PARAMETER_TYPES.find((known) => known === typeName);
  if (!type) throw new InvalidArgumentError(`The type must be one of ${PARAMETER_TYPES.join(', ')}.`);
  return [name, { type, value }];
}
