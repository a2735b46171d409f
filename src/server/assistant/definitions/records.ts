// Assistants in the store, and who may do what with one.
import { isDeepStrictEqual } from 'node:util';
import { BUILT_IN_IDS, type BuiltInId, isBuiltIn } from '../../../common/assistants/limits.ts';
import { notFound } from '../../../common/errors.ts';
import type { Assistant, AssistantSettings } from '../../../common/operations/assistants.ts';
import { resourceOf, selectVisible } from '../../access/index.ts';
import { type Caller, type Db, MEMBER, may, type Need, ORG_ADMIN, type Tx } from '../../platform/index.ts';
import type { Parts } from '../parts.ts';
import { BUILT_INS, defaultsOf } from './defaults.ts';

export function needOf(action: 'view' | 'use' | 'edit', id: string): Need {
  if (!isBuiltIn(id)) return may(action, 'assistant', id);
  return action === 'edit' ? ORG_ADMIN : MEMBER;
}

async function readChanges(db: Db, orgId: string, id: string): Promise<Partial<AssistantSettings>> {
  const row = await db
    .selectFrom('assistants')
    .select('settings')
    .where((where) => where.and({ org_id: orgId, id }))
    .executeTakeFirst();
  return JSON.parse(row?.settings ?? '{}');
}

async function readBuiltIn(db: Db, caller: Caller, id: BuiltInId): Promise<Assistant> {
  const changes = await readChanges(db, caller.orgId, id);
  return {
    id,
    name: BUILT_INS[id].name,
    actions: caller.role === 'admin' ? ['view', 'edit', 'use'] : ['view', 'use'],
    owner: null,
    builtIn: true,
    changed: Object.keys(changes).length > 0,
    ...defaultsOf(id),
    ...changes,
  };
}

async function readDefined(db: Db, caller: Caller, onlyId?: string): Promise<Assistant[]> {
  const rows = await selectVisible(db, caller)
    .innerJoin('assistants', 'assistants.resource_id', 'resources.id')
    .select('assistants.settings')
    .$if(onlyId !== undefined, (query) => query.where('resources.id', '=', onlyId as string))
    .orderBy('resources.name_key')
    .execute();
  return rows.map((row) => {
    const { id, name, actions, owner } = resourceOf(row);
    const settings = { ...defaultsOf(id), ...JSON.parse(row.settings) };
    return { id, name, actions, owner, builtIn: false, changed: false, ...settings };
  });
}

export async function listAssistants(db: Db, caller: Caller): Promise<Assistant[]> {
  const builtIns = await Promise.all(BUILT_IN_IDS.map((id) => readBuiltIn(db, caller, id)));
  return [...builtIns, ...(await readDefined(db, caller))];
}

export async function getAssistant(db: Db, caller: Caller, id: string): Promise<Assistant> {
  if (isBuiltIn(id)) return readBuiltIn(db, caller, id);
  const [found] = await readDefined(db, caller, id);
  if (!found) throw notFound('assistant');
  return found;
}

/** Comes before every change to an assistant or its add-ons: it makes sure of the row, and changes take turns on it. */
export async function beginChange({ resources }: Parts, tx: Tx, orgId: string, id: string): Promise<void> {
  if (!isBuiltIn(id)) await resources.touch(tx, id);
  await tx
    .insertInto('assistants')
    .values({ org_id: orgId, id, resource_id: isBuiltIn(id) ? null : id, settings: '{}' })
    .onConflict((conflict) => conflict.columns(['org_id', 'id']).doUpdateSet({ id }))
    .execute();
}

export async function changeAssistant(
  parts: Parts,
  tx: Tx,
  caller: Caller,
  { id, ...changes }: { id: string } & Partial<AssistantSettings>,
): Promise<Assistant> {
  await beginChange(parts, tx, caller.orgId, id);
  const defaults = defaultsOf(id);
  const differences = Object.entries({ ...(await readChanges(tx, caller.orgId, id)), ...changes }).filter(
    ([key, value]) => !isDeepStrictEqual(value, defaults[key as keyof AssistantSettings]),
  );
  await tx
    .updateTable('assistants')
    .set({ settings: JSON.stringify(Object.fromEntries(differences)) })
    .where((where) => where.and({ org_id: caller.orgId, id }))
    .execute();
  return getAssistant(tx, caller, id);
}
