// `aether <noun> <verb>` for each operation, from its contract alone.
import { basename } from 'node:path';
import { Argument, type Command, Option } from 'commander';
import { AetherError } from '../common/errors.ts';
import { pathAt } from '../common/files/paths.ts';
import { ID_PATTERN } from '../common/ids.ts';
import { type Api, callEndpoint } from '../common/operations/client.ts';
import { allOperations, type Endpoint } from '../common/operations/contract.ts';
import { IN_PLAIN_WORDS } from '../common/operations/faults.ts';
import type { OperationName } from '../common/operations/index.ts';
import { fieldFromText } from '../common/operations/text-fields.ts';
import { ENDPOINTS, type Field, VERBS, type Verb } from './catalog.ts';
import { tellOfPlanner } from './commands/comments.ts';
import { requireDatabase, warnIfUnreachable } from './commands/connectors.ts';
import { connect, serverOf } from './connection.ts';
import { uploadOf } from './input.ts';
import { kebab } from './kebab.ts';
import { resolveId } from './names.ts';
import { type Noun, nounCommand } from './nouns.ts';
import { printAnswer, wantsJson } from './output.ts';
import { deliverFile } from './output-file.ts';
import { serverUrl } from './saved-login.ts';
import { summarize } from './summaries.ts';

/** An upload's input field of this name is filled in from the file. */
const FILENAME = 'filename';

/** What a command goes on to say once it has printed its answer. */
const FOLLOW_UPS = new Map<OperationName, (api: Api, input: never, answer: never) => Promise<void>>([
  ['connectors.create', warnIfUnreachable],
  ['chat.send', tellOfPlanner],
]);

export function addDerivedCommands(program: Command, noun: Noun): void {
  const parent = nounCommand(program, noun);
  for (const verb of VERBS.filter(({ name }) => name.startsWith(`${noun}.`))) {
    const word = kebab(verb.name.slice(noun.length + 1));
    const isHandWritten = parent.commands.some((command) => command.name() === word);
    if (!isHandWritten) derive(parent.command(word), verb);
  }
}

function endpointOf({ name }: Verb): Endpoint {
  return ENDPOINTS.find((endpoint) => endpoint.name === name) as Endpoint;
}

function derive(command: Command, verb: Verb): void {
  const { fields } = verb;
  const named = (keys: readonly string[]): Field[] =>
    keys.flatMap((key) => fields.filter((field) => field.key === key));
  const inPath = named(endpointOf(verb).pathFields);
  const positional = [...inPath, ...named(verb.args ?? [])];
  const options = new Map(
    fields.filter((field) => !positional.includes(field)).map((field) => [field, optionOf(field, verb)]),
  );

  const [fileNamed] = named(verb.namedByFile ? [verb.namedByFile] : []);
  const args = positional.map((field) =>
    field === fileNamed
      ? new Argument(`[${field.word}]`, `${field.help}. The file's own unless given`)
      : argumentOf(field),
  );
  if (verb.isUpload)
    args.splice(inPath.length, 0, new Argument('<file>', 'The file to send; - for the standard input'));
  for (const argument of args) command.addArgument(argument);
  for (const [field, option] of options) {
    command.addOption(option);
    if (option.isBoolean()) command.option(`--no-${field.word}`, `The opposite of --${field.word}`);
  }
  if (endpointOf(verb).answersFile)
    command.option('-o, --output <path>', 'Write to a file, not to the standard output');

  command.description(verb.summary).action(async () => {
    const words: (string | undefined)[] = [...command.processedArgs];
    const [file] = verb.isUpload ? words.splice(inPath.length, 1) : [];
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
    await run(command, verb, given, file);
  });
}

function isNamedBy({ key, isRequired }: Field, file: string): boolean {
  return key.toLowerCase() === FILENAME && (isRequired || file !== '-');
}

/** The server checks the input, so the schemas are loaded only to word a fault as one of usage. */
async function run(
  command: Command,
  verb: Verb,
  given: Map<Field, unknown>,
  file: string | undefined,
): Promise<void> {
  const values = new Map<Field, unknown>();
  for (const [field, value] of given) {
    if (value !== undefined)
      values.set(field, typeof value === 'string' ? fieldFromText(field.form, value) : value);
  }
  // Such as `..`, which would lead to another route.
  const hasOddPath = [...values].some(
    ([{ key, referent }, value]) =>
      !referent && endpointOf(verb).pathFields.includes(key) && !ID_PATTERN.test(String(value)),
  );
  if (hasOddPath) await refuseFaults(command, verb, values);
  await call(command, verb, values, file).catch(async (error: unknown) => {
    if (error instanceof AetherError) await refuseFaults(command, verb, values);
    throw error;
  });
}

async function refuseFaults(command: Command, { name }: Verb, values: Map<Field, unknown>): Promise<void> {
  const { operations } = await import('../common/operations/index.ts');
  const schemas = allOperations(operations).find((operation) => operation.name === name)?.input.shape;
  for (const [{ key, word, referent }, value] of values) {
    const fault = !referent && schemas?.[key].safeParse(value, IN_PLAIN_WORDS).error?.issues[0];
    if (fault) command.error(`error: ${[word, ...fault.path].join('.')}: ${fault.message}`);
  }
}

async function call(
  command: Command,
  verb: Verb,
  values: Map<Field, unknown>,
  file: string | undefined,
): Promise<void> {
  const name = verb.name as OperationName;
  if (name === 'connectors.create') requireDatabase(command);

  const endpoint = endpointOf(verb);
  const connection = name === 'auth.status' ? undefined : await connect();
  const among = endpoint.path.startsWith('/trash/') ? 'trash' : 'all';
  const input: Record<string, unknown> = {};
  for (const [{ key, referent }, value] of values) {
    const isName = connection && referent && typeof value === 'string';
    input[key] = isName ? await resolveId(connection.api, referent, value, among) : value;
  }
  const body = file === undefined ? undefined : await uploadOf(file);
  const answer = await callEndpoint(serverOf(connection ?? { url: await serverUrl() }), endpoint, input, {
    body,
  });
  if (answer instanceof Response) await deliverFile(answer, command.getOptionValue('output'));
  else {
    const shown = wantsJson(command) ? answer : summarize(verb.answersLike, answer);
    printAnswer(command, shown, verb.columns);
  }
  if (connection) await FOLLOW_UPS.get(name)?.(connection.api, input as never, answer as never);
}

function argumentOf(field: Field): Argument {
  return new Argument(field.isRequired ? `<${field.word}>` : `[${field.word}]`, field.help);
}

function optionOf(field: Field, verb: Verb): Option {
  const { type } = field;
  const placeholder = field.referent
    ? 'name'
    : ({ number: 'n', array: 'list', object: 'json', record: 'json' }[type] ?? 'value');
  const option = new Option(`--${field.word}${type === 'boolean' ? '' : ` <${placeholder}>`}`, field.help);
  if (type === 'array')
    option.argParser<string | string[]>((word, earlier) =>
      earlier === undefined ? word : [earlier, word].flat(),
    );
  return option.makeOptionMandatory(field.isRequired && !(verb.isUpload && field.key === FILENAME));
}
