// `aether <noun> <verb>` for each operation, from its contract alone.
import { basename } from 'node:path';
import { Argument, type Command, Option } from 'commander';
import * as z from 'zod';
import { pathAt } from '../common/files/paths.ts';
import { type Api, callEndpoint } from '../common/operations/client.ts';
import { endpointOf, type Operation } from '../common/operations/contract.ts';
import { IN_PLAIN_WORDS } from '../common/operations/faults.ts';
import type { Referent } from '../common/operations/fields.ts';
import { operations } from '../common/operations/index.ts';
import { coreOf, descriptionOf, fieldFromText } from '../common/operations/text-fields.ts';
import { tellOfPlanner } from './commands/comments.ts';
import { requireDatabase, warnIfUnreachable } from './commands/connectors.ts';
import { connect, serverOf } from './connection.ts';
import { uploadOf } from './input.ts';
import { kebab } from './kebab.ts';
import { resolveId } from './names.ts';
import { type Noun, nounCommand } from './nouns.ts';
import { deliverFile, printAnswer, wantsJson } from './output.ts';
import { serverUrl } from './saved-login.ts';
import { summarize } from './summaries.ts';

interface Field {
  key: string;
  schema: z.ZodType;
  /** On the command line: `folderId` is `folder`, since a name does as well as an id. */
  word: string;
  referent: Referent | undefined;
  isRequired: boolean;
}

/** An upload's input field of this name is filled in from the file. */
const FILENAME = 'filename';

/** What a command goes on to say once it has printed its answer. */
const FOLLOW_UPS = new Map<Operation, (api: Api, input: never, answer: never) => Promise<void>>([
  [operations.connectors.create, warnIfUnreachable],
  [operations.chat.send, tellOfPlanner],
]);

export function addDerivedCommands(program: Command, noun: Noun): void {
  const parent = nounCommand(program, noun);
  for (const [verb, operation] of Object.entries<Operation>(operations[noun])) {
    const isHandWritten = parent.commands.some((command) => command.name() === kebab(verb));
    if (operation.cli !== false && !isHandWritten) derive(parent.command(kebab(verb)), operation);
  }
}

function derive(command: Command, operation: Operation): void {
  const spec = operation.cli || {};
  const fields = Object.entries<z.ZodType>(operation.input.shape).map(([key, schema]) =>
    fieldOf(key, schema),
  );
  const named = (keys: readonly string[]): Field[] =>
    keys.flatMap((key) => fields.filter((field) => field.key === key));
  const inPath = named(endpointOf(operation).pathFields);
  const positional = [...inPath, ...named(spec.args ?? [])];
  const options = new Map(
    fields.filter((field) => !positional.includes(field)).map((field) => [field, optionOf(field, operation)]),
  );

  const [fileNamed] = named(spec.namedByFile ? [spec.namedByFile] : []);
  const args = positional.map((field) =>
    field === fileNamed
      ? new Argument(`[${field.word}]`, `${helpOf(field)}. The file's own unless given`)
      : argumentOf(field),
  );
  if (operation.upload)
    args.splice(inPath.length, 0, new Argument('<file>', 'The file to send; - for the standard input'));
  for (const argument of args) command.addArgument(argument);
  for (const [field, option] of options) {
    command.addOption(option);
    if (option.isBoolean()) command.option(`--no-${field.word}`, `The opposite of --${field.word}`);
  }
  if (operation.output === 'file')
    command.option('-o, --output <path>', 'Write to a file, not to the standard output');

  command.description(operation.summary).action(async () => {
    const words: (string | undefined)[] = [...command.processedArgs];
    const [file] = operation.upload ? words.splice(inPath.length, 1) : [];
    const given = new Map<Field, unknown>(positional.map((field, index) => [field, words[index]]));
    if (file && fileNamed && given.get(fileNamed) === undefined) {
      if (file === '-')
        command.error(`error: give a ${fileNamed.word} after -, since the standard input has none`);
      given.set(fileNamed, basename(file));
    } else if (file && file !== '-' && fileNamed)
      given.set(fileNamed, pathAt(String(given.get(fileNamed)), basename(file)));
    for (const [field, option] of options) {
      given.set(
        field,
        command.getOptionValue(option.attributeName()) ??
          (file && isNamedBy(field, file) ? basename(file) : undefined),
      );
    }
    await run(command, operation, given, file);
  });
}

function isNamedBy({ key, isRequired }: Field, file: string): boolean {
  return key.toLowerCase() === FILENAME && (isRequired || file !== '-');
}

async function run(
  command: Command,
  operation: Operation,
  given: Map<Field, unknown>,
  file: string | undefined,
): Promise<void> {
  const input: Record<string, unknown> = {};
  for (const [field, value] of given) {
    if (value === undefined) continue;
    input[field.key] = typeof value === 'string' ? fieldFromText(field.schema, value) : value;
    const fault =
      !field.referent && field.schema.safeParse(input[field.key], IN_PLAIN_WORDS).error?.issues[0];
    if (fault) command.error(`error: ${[field.word, ...fault.path].join('.')}: ${fault.message}`);
  }

  if (operation === operations.connectors.create) requireDatabase(command);

  const endpoint = endpointOf(operation);
  const connection = operation === operations.auth.status ? undefined : await connect();
  for (const [{ key, referent }, value] of given) {
    if (!connection || !referent || typeof value !== 'string') continue;
    input[key] = await resolveId(
      connection.api,
      referent,
      value,
      endpoint.path.startsWith('/trash/') ? 'trash' : 'all',
    );
  }
  const body = file === undefined ? undefined : await uploadOf(file);
  const answer = await callEndpoint(serverOf(connection ?? { url: await serverUrl() }), endpoint, input, {
    body,
  });
  if (answer instanceof Response) await deliverFile(answer, command.getOptionValue('output'));
  else {
    const shown = wantsJson(command) ? answer : summarize(operation, answer);
    printAnswer(command, shown, operation.cli ? operation.cli.columns : undefined);
  }
  if (connection) await FOLLOW_UPS.get(operation)?.(connection.api, input as never, answer as never);
}

function fieldOf(key: string, schema: z.ZodType): Field {
  const referent = z.globalRegistry.get(coreOf(schema))?.refersTo as Referent | undefined;
  const word = key === 'id' ? (referent ?? key) : kebab(referent ? key.replace(/Id$/, '') : key);
  return { key, schema, word, referent, isRequired: !schema.safeParse(undefined).success };
}

function argumentOf(field: Field): Argument {
  return new Argument(field.isRequired ? `<${field.word}>` : `[${field.word}]`, helpOf(field));
}

function optionOf(field: Field, operation: Operation): Option {
  const { type } = coreOf(field.schema)._zod.def;
  const placeholder = field.referent
    ? 'name'
    : ({ number: 'n', array: 'list', object: 'json', record: 'json' }[type as string] ?? 'value');
  const option = new Option(`--${field.word}${type === 'boolean' ? '' : ` <${placeholder}>`}`, helpOf(field));
  if (type === 'array')
    option.argParser<string | string[]>((word, earlier) =>
      earlier === undefined ? word : [earlier, word].flat(),
    );
  return option.makeOptionMandatory(field.isRequired && !(operation.upload && field.key === FILENAME));
}

function helpOf({ schema, referent }: Field): string {
  const core = coreOf(schema)._zod.def;
  const choices = core.type === 'array' ? coreOf(core.element)._zod.def : core;
  const fallback = schema.safeParse(undefined).data;
  const description = descriptionOf(schema);
  return [
    referent ? `Name or id. ${description?.replace(/^The \w+'s id$/, '') ?? ''}`.trim() : description,
    choices.type === 'enum' && `(${Object.values(choices.entries).join(', ')})`,
    fallback !== undefined && `(default: ${JSON.stringify(fallback)})`,
  ]
    .filter(Boolean)
    .join(' ');
}
