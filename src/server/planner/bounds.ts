// Every operation that a turn's tools call passes through here, on top of the asker's own permissions.
import { AetherError } from '../../common/errors.ts';
import type { InputOf, Operation } from '../../common/operations/contract.ts';
import { operations } from '../../common/operations/index.ts';
import { isReservedBranch } from '../../common/repositories/refs.ts';
import { type Answer, type Caller, may } from '../platform/index.ts';
import type { CallOperation } from '../tools/index.ts';
import type { Parts } from './parts.ts';
import { workspaceOf } from './sharing.ts';

const { blocks, comments, connectors, decisions, documents, evidence, implementations, missions } =
  operations;
const { notebooks, queries, questions, resources, results, tables, workspaces } = operations;

/** What one turn keeps from call to call. */
export interface Bounds {
  parts: Parts;
  documentId: string;
  /** The results that it has been given, each with the resources that it came from. */
  results: Map<string, string[]>;
}

type Scope = Bounds & { caller: Caller };

type Rule<O extends Operation = Operation> = (
  scope: Scope,
  input: InputOf<O>,
  run: () => Promise<Answer<O>>,
) => Promise<Answer<O>>;

function rule<O extends Operation>(operation: O, apply: Rule<NoInfer<O>>): [string, Rule] {
  return [operation.name, apply as unknown as Rule];
}

/** For operations whose input alone settles it. */
function checked<Input>(all: Operation[], check: (scope: Scope, input: Input) => unknown): [string, Rule][] {
  return all.map((operation) =>
    rule(operation, async (scope, input, run) => {
      await check(scope, input as Input);
      return run();
    }),
  );
}

/** An operation that has no rule here is refused. */
const RULES = new Map<string, Rule>([
  ...checked([blocks.edit, questions.ask, decisions.link, comments.add, comments.reply], mustBeOwn),
  ...checked(
    [
      resources.get,
      blocks.list,
      questions.list,
      decisions.list,
      comments.list,
      notebooks.get,
      connectors.schema,
    ],
    (scope, { id }: { id: string }) => mustShare(scope, [id]),
  ),
  ...checked(
    [workspaces.files, workspaces.file, workspaces.find, workspaces.search, workspaces.commits],
    mustBeOwnWorkspace,
  ),
  ...checked([missions.list, missions.create], (scope, { documentId = '' }: { documentId?: string }) =>
    mustBeOwn(scope, { id: documentId }),
  ),
  ...checked([implementations.get, missions.update], mustBeOwnMission),
  ...checked([results.get, results.rows], (scope, { id }: { id: string }) =>
    mustShare(scope, originOf(scope, id)),
  ),
  // Pinning needs `share` of anyone.
  ...[evidence.pin, evidence.pinQuery].map((operation) =>
    rule(operation, async (scope, input, run) => {
      mustBeOwn(scope, input);
      const pinned = await run();
      scope.results.set(pinned.pin.result.id, []);
      return pinned;
    }),
  ),
  rule(evidence.list, async (scope, { id }, run) => {
    await mustShare(scope, [id]);
    const answer = await run();
    for (const { pin } of answer.items) scope.results.set(pin.result.id, [id]);
    return answer;
  }),
  rule(queries.execute, async (scope, { connectorId, tables = {}, results = {} }, run) => {
    const inputs = Object.values(results).flatMap((id) => originOf(scope, id));
    const origin = [...(connectorId ? [connectorId] : []), ...Object.values(tables), ...inputs];
    await mustShare(scope, origin);
    const answer = await run();
    scope.results.set(answer.result.id, origin);
    return answer;
  }),
  rule(notebooks.outputs, async (scope, { id }, run) => {
    await mustShare(scope, [id]);
    const answer = await run();
    for (const { result } of answer.items) if (result) scope.results.set(result.id, [id]);
    return answer;
  }),
  rule(documents.status, async (scope, { id }, run) => {
    await mustShare(scope, [id]);
    const isReadable =
      id === scope.documentId && typeof (await workspaceOf(scope.parts, scope.caller, id)) !== 'string';
    return isReadable ? run() : { tied: false, workspace: null, file: null };
  }),
  rule(connectors.list, async (scope, _, run) => shareable(scope, await run())),
  rule(tables.list, async (scope, _, run) => shareable(scope, await run())),
  rule(resources.list, async (scope, _, run) => shareable(scope, await run())),
  rule(resources.search, async (scope, _, run) => shareable(scope, await run())),
]);

export function withinBounds(bounds: Bounds, caller: Caller, call: CallOperation): CallOperation {
  return async (operation, input) => {
    const apply = RULES.get(operation.name) as Rule<typeof operation> | undefined;
    if (!apply) throw refusal("The Planner cannot do that from a document's chat.");
    return apply({ ...bounds, caller }, input, () => call(operation, input));
  };
}

function refusal(message: string): AetherError {
  return new AetherError('forbidden', message);
}

function mustBeOwn({ documentId }: Scope, { id }: { id: string }): void {
  if (id !== documentId) throw refusal('The Planner writes only in its own document.');
}

async function mustBeOwnMission(scope: Scope, { id }: { id: string }): Promise<void> {
  const { db } = scope.parts.platform.store;
  const mission = await db
    .selectFrom('missions')
    .select('document_id')
    .where('id', '=', id)
    .executeTakeFirst();
  mustBeOwn(scope, { id: mission?.document_id ?? '' });
}

async function mustShare({ parts, caller, documentId }: Scope, ids: string[]): Promise<void> {
  const needs = ids.filter((id) => id !== documentId).map((id) => may('share', 'resource', id));
  await parts.gate.authorize(caller, needs, 'planner.read').catch((error: unknown) => {
    if (!(error instanceof AetherError) || error.code !== 'forbidden') throw error;
    throw refusal(
      `Everyone in this document would see it, and ${caller.name} may not share it. ${error.message}`,
    );
  });
}

async function mustBeOwnWorkspace(
  scope: Scope,
  { id, branch }: { id: string; branch?: string },
): Promise<void> {
  const workspace = await workspaceOf(scope.parts, scope.caller, scope.documentId);
  if (typeof workspace === 'string') throw refusal(workspace);
  if (id !== workspace.id) throw refusal("The Planner reads only its own document's workspace.");
  // Who may see a run's branch is up to that run.
  if (branch !== undefined && isReservedBranch(branch))
    throw refusal('The Planner does not read that branch.');
}

function originOf({ results }: Scope, resultId: string): string[] {
  const origin = results.get(resultId);
  if (!origin) throw refusal('The Planner reads only results that a tool has given it in this turn.');
  return origin;
}

const DATA_TYPES = ['connector', 'notebook', 'table', 'document'];

/** Even a name tells something, so a list holds only what could be read. */
function shareable<List extends { items: { id: string; type: string; actions: string[] }[] }>(
  { documentId }: Scope,
  list: List,
): List {
  const items = list.items.filter(
    ({ id, type, actions }) => id === documentId || (DATA_TYPES.includes(type) && actions.includes('share')),
  );
  return { ...list, items };
}
