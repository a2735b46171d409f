// A dashboard as it is stored: a draft, and what was last published.
import type { Definition, Widget } from '../../common/dashboards/definition.ts';
import { AetherError, notFound } from '../../common/errors.ts';
import type { Db, Tx } from '../platform/index.ts';
import type { Parts } from './parts.ts';
import type { Plans } from './plans.ts';

const MAX_STORED_LENGTH = 8_000_000;

/** Who last changed a part of the draft, and in which revision. */
export interface Stamp {
  revision: number;
  userId: string;
}

export interface Draft extends Definition {
  revision: number;
  /** By part, as `partsOf` names them. */
  stamps: Record<string, Stamp>;
}

/** A definition with all that it runs, so that no later edit to a notebook changes it. */
export interface Published extends Definition {
  revision: number;
  plans: Plans;
  publisherId: string;
  publishedAt: number;
}

export interface Stored {
  draft: Draft;
  published: Published | null;
}

export async function readStored(db: Db, id: string): Promise<Stored> {
  const row = await db
    .selectFrom('dashboards')
    .select(['draft', 'published'])
    .where('id', '=', id)
    .executeTakeFirstOrThrow(() => notFound('dashboard'));
  return { draft: JSON.parse(row.draft), published: JSON.parse(row.published ?? 'null') };
}

export async function readPublished(db: Db, id: string): Promise<Published | null> {
  const row = await db.selectFrom('dashboards').select('published').where('id', '=', id).executeTakeFirst();
  return JSON.parse(row?.published ?? 'null');
}

/** Makes `tx` take turns with every other write to the dashboard, its cache included. */
export function lockDashboard({ platform }: Pick<Parts, 'platform'>, tx: Tx, id: string): Promise<void> {
  return platform.store.lock(tx, `dashboard:${id}`);
}

export function asText(definition: Draft | Published): string {
  const text = JSON.stringify(definition);
  if (text.length <= MAX_STORED_LENGTH) return text;
  throw new AetherError('too_large', 'The dashboard, with the cells that it shows, would be over 8 MB.', {
    remedy: 'Move some of its widgets to another dashboard.',
  });
}

export function definitionOf({ widgets, variables, settings }: Definition): Definition {
  return { widgets, variables, settings };
}

/** A widget by its id or, failing that, its title. */
export function findWidget<Found extends Widget>(widgets: Found[], idOrTitle: string): Found {
  const titled = widgets.filter(({ title }) => title.toLowerCase() === idOrTitle.toLowerCase());
  const widget = widgets.find(({ id }) => id === idOrTitle) ?? (titled.length === 1 ? titled[0] : undefined);
  if (widget) return widget;
  if (titled.length > 1) {
    throw new AetherError('invalid_input', `${titled.length} widgets are titled “${idOrTitle}”.`, {
      remedy: `Give one's id: ${titled.map(({ id }) => id).join(', ')}.`,
    });
  }
  throw new AetherError('not_found', `The dashboard has no widget “${idOrTitle}”.`, {
    remedy: 'Someone may have deleted it, or it may not be published yet.',
  });
}
