// The agents that every org has. A row holds only what was changed, so the rest follows each release.
import { type Commands, PROFILE_NAMES, PROFILES, type ProfileName } from '../../../common/agents/profiles.ts';
import { AetherError } from '../../../common/errors.ts';
import { createBuiltIn } from '../../access/index.ts';
import type { Db } from '../../platform/index.ts';
import type { Parts } from '../parts.ts';

export interface Definition extends Commands {
  description: string;
  profile: ProfileName | null;
}

function definitionOf(profile: ProfileName): Definition {
  const { description, interactive, headless, enhanced } = PROFILES[profile];
  return { description, profile, interactive, headless, enhanced };
}

export const BUILT_INS: Record<string, Definition> = {
  ...Object.fromEntries(PROFILE_NAMES.map((name) => [name, definitionOf(name)])),
  shell: {
    description: 'A checkout and a shell, with no agent',
    profile: null,
    interactive: ['bash'],
    headless: null,
    enhanced: null,
  },
};

async function missingIn(db: Db, orgId: string): Promise<[string, Definition][]> {
  const rows = await db
    .selectFrom('agents')
    .innerJoin('resources', 'resources.id', 'agents.id')
    .select('built_in')
    .where('org_id', '=', orgId)
    .where('built_in', 'is not', null)
    .execute();
  return Object.entries(BUILT_INS).filter(([name]) => !rows.some((row) => row.built_in === name));
}

/** They are made when an org first lists its agents, which serves old orgs and new ones alike. */
export async function ensureBuiltIns({ platform, resources }: Parts, orgId: string): Promise<void> {
  if ((await missingIn(platform.store.db, orgId)).length === 0) return;
  await platform.store.transact(async (tx) => {
    await resources.lockTree(tx, orgId);
    for (const [name] of await missingIn(tx, orgId)) {
      const id = await createBuiltIn(
        tx,
        { orgId, type: 'agent', name, actions: ['view', 'use'] },
        platform.now(),
      );
      await tx.insertInto('agents').values({ id, built_in: name, description: '' }).execute();
    }
  });
}

export function keepBuiltIns({ resources }: Parts): void {
  resources.on('agent', {
    async trashing(tx, ids) {
      const builtIn = tx
        .selectFrom('agents')
        .select('id')
        .where('id', 'in', ids)
        .where('built_in', 'is not', null);
      if (!(await builtIn.executeTakeFirst())) return;
      throw new AetherError('conflict', 'A built-in agent cannot be deleted.', {
        remedy: 'To withhold it, stop sharing it with Everyone.',
      });
    },
  });
}
