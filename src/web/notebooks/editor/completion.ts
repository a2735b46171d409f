import {
  acceptCompletion,
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
  type CompletionSource,
  ifNotIn,
  insertCompletionText,
  selectedCompletionIndex,
  setSelectedCompletion,
} from '@codemirror/autocomplete';
import { type SQLNamespace, schemaCompletionSource } from '@codemirror/lang-sql';
import { type Extension, Prec } from '@codemirror/state';
import { type EditorView, keymap } from '@codemirror/view';
import type { ParameterDefinition } from '../../../common/parameters/definition.ts';
import type { Column } from '../../../common/results/columns.ts';
import { aliasesIn } from '../../../common/sql/aliases.ts';
import { tableNamesIn } from '../../../common/sql/names.ts';
import { spelled } from '../../queries/index.ts';
import { dialectIn, GRAMMARS } from './dialect.ts';

/** Something that a cell's SQL can read. */
export interface Relation {
  schema?: string;
  name: string;
  /** Whether SQL finds it without its schema. */
  isImplied?: boolean;
  /** `table`, `view` or `cell`. */
  kind: string;
  columns: Column[];
}

const KEYWORDS = `select distinct from where group order by having limit offset with as join left right full inner
  cross on using and or not null is in like ilike between case when then else end union all except intersect
  over partition filter desc asc interval true false exists`;
const FUNCTIONS = `count sum avg min max round coalesce nullif cast extract date_trunc current_date lower upper trim
  length substring replace concat string_agg array_agg row_number rank lag lead generate_series`;
const WORDS: Completion[] = [
  ...KEYWORDS.split(/\s+/).map((label) => ({ label, boost: -2 })),
  ...FUNCTIONS.split(/\s+/).map((label) => ({ label, detail: 'function', boost: -3 })),
];
const NAME = /[\p{L}_][\p{L}\p{N}_]*/u;
const OPEN_PLACEHOLDER = /\{\{ *[^\s{}]*/;
const NOT_CODE = ['String', 'LineComment', 'BlockComment'];

/** Suggests tables, their columns, aliases, common words, and parameters. */
export function sqlCompletion(
  relations: () => Promise<Relation[]>,
  parameters: () => ParameterDefinition[],
): Extension {
  const qualified = async (context: CompletionContext): Promise<CompletionResult | null> => {
    const known = await relations();
    return schemaCompletionSource({
      dialect: GRAMMARS[dialectIn(context.state)],
      schema: namespaceOf(known),
    })(context);
  };
  const bare = async (context: CompletionContext): Promise<CompletionResult | null> =>
    bareNames(context, await relations());
  const outsidePlaceholder =
    (source: CompletionSource): CompletionSource =>
    (context) =>
      context.matchBefore(OPEN_PLACEHOLDER) ? null : source(context);
  return completionFrom([
    ...[qualified, bare].map(outsidePlaceholder),
    (context) => placeholders(context, parameters()),
  ]);
}

function placeholders(
  context: CompletionContext,
  parameters: ParameterDefinition[],
): CompletionResult | null {
  const open = context.matchBefore(OPEN_PLACEHOLDER);
  const options = parameters.flatMap(({ name, type }) =>
    (type === 'date_range' ? [`${name}.start`, `${name}.end`] : [name]).map((label) => ({
      label,
      detail: 'parameter',
    })),
  );
  return open && { from: open.from + open.text.search(/[^{ ]|$/), options };
}

/** Tab takes a suggestion; Enter only one that was picked. */
export function completionFrom(sources: CompletionSource[]): Extension {
  return [
    autocompletion({
      override: sources.map((source) => ifNotIn(NOT_CODE, source)),
      selectOnOpen: false,
      icons: false,
      interactionDelay: 0,
    }),
    Prec.high(keymap.of([{ key: 'Tab', run: takeSuggestion }])),
  ];
}

function takeSuggestion(view: EditorView): boolean {
  if (selectedCompletionIndex(view.state) === null) view.dispatch({ effects: setSelectedCompletion(0) });
  return acceptCompletion(view);
}

function completionOf(name: string, detail: string): Completion {
  const apply: Completion['apply'] = (view, _completion, from, to) =>
    view.dispatch(insertCompletionText(view.state, spelled(name, dialectIn(view.state)), from, to));
  return { label: name, apply, detail };
}

function columnsOf({ columns }: Relation): Completion[] {
  return columns.map(({ name, type }) => completionOf(name, type.toLowerCase()));
}

function namespaceOf(relations: Relation[]): SQLNamespace {
  const escaped = (name: string): string => name.replaceAll('.', '\\.');
  // CodeMirror knows of one default schema, and a search path has several.
  const bare = relations.filter(({ isImplied }) => isImplied).map((one) => ({ ...one, schema: undefined }));
  return Object.fromEntries(
    [...relations, ...bare].map((relation) => [
      [...(relation.schema ? [relation.schema] : []), relation.name].map(escaped).join('.'),
      { self: completionOf(relation.name, relation.kind), children: columnsOf(relation) },
    ]),
  );
}

/** Words, aliases, and the columns of the tables that the SQL names. Before it names any, those of a small schema. */
function bareNames(context: CompletionContext, relations: Relation[]): CompletionResult | null {
  const word = context.matchBefore(/[^\s!-/:-@[-^`{-~]+/);
  const from = word?.from ?? context.pos;
  if (word ? !NAME.test(word.text.charAt(0)) : !context.explicit) return null;
  if (/[."]/.test(context.state.sliceDoc(from - 1, from))) return null;
  const sql = context.state.doc.toString();
  const aliases = aliasesIn(sql, dialectIn(context.state)).filter(({ start }) => start !== from);
  const isTableDue = /\b(from|join)\s+$/i.test(sql.slice(Math.max(0, from - 40), from));
  const own = aliases
    .filter(({ isQuery }) => isQuery || !isTableDue)
    .map(({ name, isQuery }) => ({ label: name, detail: isQuery ? 'query' : 'alias' }));
  if (isTableDue) return { from, options: own };
  const names = tableNamesIn(sql, dialectIn(context.state));
  const named = relations.filter(({ name }) => names.has(name.toLowerCase()));
  const inScope = named.length === 0 && relations.length <= 20 ? relations : named;
  return { from, options: [...own, ...inScope.flatMap(columnsOf), ...WORDS], validFor: /^[\p{L}\p{N}_]*$/u };
}
