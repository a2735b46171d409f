// What each type of resource tells the links about itself.
import type { Embeddable } from '../../common/links/charts.ts';
import type { CellSettings } from '../../common/notebooks/cell.ts';
import type { PublicPage } from '../../common/operations/visits.ts';
import type { Caller, PublicCall } from '../platform/index.ts';
import type { LinkRow } from './records.ts';

/** A request through a link that is known to be active. */
export interface Visit {
  link: LinkRow;
  /** The link's maker. Whatever is run for this caller goes to the visitors' own workers. */
  maker: Caller;
  call: PublicCall<unknown>;
}

/** A result, and the one way in which a page shows it. */
export interface Shown extends Pick<CellSettings, 'view' | 'chart' | 'pivot'> {
  /** The cell, evidence or widget. */
  partId: string;
  resultId: string;
}

export interface Source {
  /** All that the link shows just now: the whole resource, or an embed's chart. */
  page(visit: Visit): Promise<PublicPage>;
  /** How one part is shown just now, if it shows this result. */
  shown(visit: Visit, partId: string, resultId: string): Promise<Shown | undefined>;
  /** The names of the stored images on the whole page. */
  images(visit: Visit): Promise<string[]>;
  /** The chart that a member means to embed. Throws if there is none. */
  findChart(resourceId: string, ref: string): Promise<Embeddable>;
}
