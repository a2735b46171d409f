// What anyone who holds a link can call. Every call checks the link anew, and then what its page shows.

import { AetherError } from '../../common/errors.ts';
import type { LinkableType } from '../../common/links/paths.ts';
import { operations } from '../../common/operations/index.ts';
import { contentTypeOf } from '../attachments/index.ts';
import {
  digestOf,
  type Handler,
  implementPublic,
  type Platform,
  type PublicCall,
} from '../platform/index.ts';
import type { DashboardSource } from './dashboard.ts';
import { type Exhibits, notShown } from './exhibits.ts';
import { type Asked, spendOn } from './limits.ts';
import type { Parts } from './parts.ts';
import { selectLinks, standingsOf } from './records.ts';
import type { Shown, Source, Visit } from './source.ts';

/** A link that never was, and one that has ended for any reason, answer alike. */
async function admit(platform: Platform, call: PublicCall<{ token: string }>, asked: Asked): Promise<Visit> {
  const link = await selectLinks(platform.store.db)
    .where('token_digest', '=', digestOf(call.input.token))
    .executeTakeFirst();
  const standing = link && (await standingsOf(platform, link.org_id, [link]))(link);
  if (!link || standing?.state !== 'active') {
    throw new AetherError('not_found', 'This link does not work.', {
      remedy: 'It may have expired or been withdrawn. Ask whoever gave it to you for a new one.',
    });
  }
  const visit = { link, call, maker: { ...standing.maker, readOnly: true, publicLinkId: link.id } };
  await spendOn(platform, visit, asked);
  return visit;
}

export function visitHandlers(
  { platform, attachments }: Parts,
  sources: Record<LinkableType, Source> & { dashboard: DashboardSource },
  exhibits: Exhibits,
): Handler[] {
  const { visits } = operations;

  async function admitToResult(call: PublicCall<{ token: string; id: string }>): Promise<[Visit, Shown]> {
    const visit = await admit(platform, call, 'reads');
    const [, partId = '', ref = ''] = /^([^\0]+)\.([^.]+)$/.exec(call.input.id) ?? [];
    const shown = await sources[visit.link.type].shown(visit, partId, ref);
    if (!shown) throw notShown();
    return [visit, shown];
  }

  async function admitToDashboard(call: PublicCall<{ token: string }>): Promise<Visit> {
    const visit = await admit(platform, call, 'reads');
    if (visit.link.type !== 'dashboard') throw notShown();
    return visit;
  }

  return [
    implementPublic(visits.open, {
      async run(call) {
        const visit = await admit(platform, call, 'pages');
        return sources[visit.link.type].page(visit);
      },
    }),
    implementPublic(visits.image, {
      async run(call) {
        const visit = await admit(platform, call, 'reads');
        const { link } = visit;
        const { name } = call.input;
        const isShown = link.chart_id === null && (await sources[link.type].images(visit)).includes(name);
        const body = isShown && (await attachments.read(link.resource_id, name));
        if (!body) throw notShown();
        return { body, contentType: contentTypeOf(name) };
      },
    }),
    implementPublic(visits.widget, {
      run: async (call) =>
        sources.dashboard.widget(await admitToDashboard(call), call.input.widgetId, call.input.values),
    }),
    implementPublic(visits.options, {
      run: async (call) => ({
        items: await sources.dashboard.options(await admitToDashboard(call), call.input.values),
      }),
    }),
    implementPublic(visits.rows, {
      async run(call) {
        const { sort, filters, search, offset, limit } = call.input;
        return exhibits.rows(...(await admitToResult(call)), {
          view: { sort, filters, search },
          offset,
          limit,
        });
      },
    }),
    implementPublic(visits.aggregate, {
      async run(call) {
        const { token: _token, id: _id, ...aggregation } = call.input;
        return exhibits.aggregate(...(await admitToResult(call)), aggregation);
      },
    }),
    implementPublic(visits.pivot, {
      run: async (call) => exhibits.pivot(...(await admitToResult(call))),
    }),
  ];
}
