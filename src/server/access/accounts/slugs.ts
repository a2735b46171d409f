// An org's slug, and the host that it gives the org.
import { AetherError } from '../../../common/errors.ts';
import {
  type Db,
  type Migration,
  originOfSlug,
  type Platform,
  slugOfHost,
  type Tx,
} from '../../platform/index.ts';

const MAX_DERIVED_LENGTH = 40;

export const slugMigration: Migration = {
  name: 'access/14-slugs',
  async up(tx): Promise<void> {
    await tx.schema.alterTable('orgs').addColumn('slug', 'text').execute();
    await tx.schema.createIndex('orgs_by_slug').unique().on('orgs').column('slug').execute();
    for (const { id, name } of await tx.selectFrom('orgs').select(['id', 'name']).orderBy('id').execute()) {
      const slug = await freeSlug(tx, name);
      await tx.updateTable('orgs').set({ slug }).where('id', '=', id).execute();
    }
  },
};

/** One that reads like the name. */
export async function freeSlug(db: Db, name: string): Promise<string> {
  const words = name
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[a-z0-9]+/g) ?? ['org'];
  const stem = words.join('-').slice(0, MAX_DERIVED_LENGTH).replace(/-$/, '');
  const rows = await db.selectFrom('orgs').select('slug').where('slug', 'like', `${stem}%`).execute();
  const taken = new Set(rows.map(({ slug }) => slug));
  let slug = stem;
  for (let number = 2; taken.has(slug); number++) slug = `${stem}-${number}`;
  return slug;
}

export async function setSlug(
  { store, config }: Platform,
  tx: Tx,
  orgId: string,
  slug: string,
): Promise<void> {
  await store.lock(tx, 'slugs');
  const other = await tx
    .selectFrom('orgs')
    .select('id')
    .where('slug', '=', slug)
    .where('id', '<>', orgId)
    .executeTakeFirst();
  const isServersOwn = config.baseDomain && !slugOfHost(config, `${slug}.${config.baseDomain}`);
  if (other || isServersOwn)
    throw new AetherError('conflict', `The slug ${slug} is taken.`, { remedy: 'Choose another.' });
  await tx.updateTable('orgs').set({ slug }).where('id', '=', orgId).execute();
}

/** For links to an org. Unless `origin` is given, nothing in it comes from a request. */
export async function originOfOrg(
  { config, url }: Platform,
  db: Db,
  orgId: string | null | undefined,
  origin = url,
): Promise<string> {
  if (!config.baseDomain || !orgId) return origin;
  const org = await db.selectFrom('orgs').select('slug').where('id', '=', orgId).executeTakeFirst();
  return originOfSlug(config, url, org?.slug);
}
