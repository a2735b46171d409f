// What the command line knows of the operations. The build works this out and keeps only the values, so that a command
// does not wait for every schema to load. So all that is exported here has to be JSON.
import * as z from 'zod';
import { allOperations, type CommandSpec, type Operation, routesOf } from '../common/operations/contract.ts';
import type { Referent } from '../common/operations/fields.ts';
import { operations } from '../common/operations/index.ts';
import { coreOf, descriptionOf, type TextForm, textFormOf } from '../common/operations/text-fields.ts';
import { kebab } from './kebab.ts';

export interface Field {
  key: string;
  /** On the command line: `folderId` is `folder`, since a name does as well as an id. */
  word: string;
  type: string;
  form: TextForm;
  referent: Referent | undefined;
  isRequired: boolean;
  help: string;
}

export interface Verb extends CommandSpec {
  name: string;
  summary: string;
  isUpload: boolean;
  fields: Field[];
  /** The name of an operation that answers in the same shape, and stands for all that do. */
  answersLike: string;
}

const { missions, dashboards, widgets } = operations;
const SHARED_ANSWERS: Operation[] = [missions.get, dashboards.get, widgets.add];

export const ENDPOINTS = routesOf(operations);

/** The operations from which commands are derived. */
export const VERBS: Verb[] = allOperations(operations)
  .filter(({ cli }) => cli !== false)
  .map(({ name, summary, upload, cli, input, output }) => ({
    ...cli,
    name,
    summary,
    isUpload: upload === true,
    fields: Object.entries<z.ZodType>(input.shape).map(([key, schema]) => fieldOf(key, schema)),
    answersLike: SHARED_ANSWERS.find((shared) => shared.output === output)?.name ?? name,
  }));

function fieldOf(key: string, schema: z.ZodType): Field {
  const referent = z.globalRegistry.get(coreOf(schema))?.refersTo as Referent | undefined;
  return {
    key,
    word: key === 'id' ? (referent ?? key) : kebab(referent ? key.replace(/Id$/, '') : key),
    type: coreOf(schema)._zod.def.type,
    form: textFormOf(schema),
    referent,
    isRequired: !schema.safeParse(undefined).success,
    help: helpOf(schema, referent),
  };
}

function helpOf(schema: z.ZodType, referent: Referent | undefined): string {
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
