// What each type of resource tells the links about itself.
import type { Embeddable } from '../../common/links/charts.ts';
import type { CellSettings } from '../../common/notebooks/cell.ts';
import type { PublicPage } from '../../common/operations/visits.ts';
import type { Call, Caller, PublicCall } from '../platform/index.ts';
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
  /** What visitors call the result, if not by its id. */
  ref?: string;
  isMetric?: boolean;
}

export interface Source {
  /** All that the link shows just now: the whole resource, or an embed's chart. */
  page(visit: Visit): Promise<PublicPage>;
  /** How one part is shown just now, if it shows this result. */
  shown(visit: Visit, partId: string, ref: string): Promise<Shown | undefined>;
  /** The names of the stored images on the whole page. */
  images(visit: Visit): Promise<string[]>;
  /** Before a link is made. Gives the chart of an embed, and throws if there is no such chart. */
  prepare(call: Call<{ id: string; chart?: string | undefined }>): Promise<Embeddable | undefined>;
}
