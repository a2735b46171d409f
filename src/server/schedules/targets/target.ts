import type { ErrorBody } from '../../../common/errors.ts';
import type { Result } from '../../../common/operations/results.ts';
import type { PartChange } from '../../../common/operations/versions.ts';
import type { ParameterValues } from '../../../common/parameters/definition.ts';
import type { Viewer } from '../../access/index.ts';
import type { Call, Caller, Db, ResourceNeed, Tx } from '../../platform/index.ts';

/** A part of a revision that gives a result. */
export interface QueryPart {
  id: string;
  label: string;
}

export interface StepOutcome extends QueryPart {
  result: Result | null;
  error: ErrorBody | null;
}

/** One firing's work. */
export interface Work<Revision> {
  scheduleId: string;
  firingId: string;
  targetId: string;
  revision: Revision;
  params: ParameterValues;
  /** The schedule's, which decides what day it is for a relative date that has no zone of its own. */
  timeZone: string;
  owner: Caller;
}

export interface Performance {
  /** Aborts when the firing is stopped, or the server stops. */
  signal: AbortSignal;
  /** Keeps the result in the history. */
  record(step: StepOutcome): Promise<void>;
  /** Runs `launch`, which gives a run's id, and leaves the firing to end when that run does. */
  handOver(launch: (tx: Tx) => Promise<string>): Promise<void>;
}

/** A kind of thing that can be scheduled. A revision is stored as JSON, and holds all that decides what runs. */
export interface Target<Revision = unknown> {
  /** What it takes to schedule one, apart from what its revision asks for. */
  access(id: string): ResourceNeed;
  /** What running a revision takes, each with the thing as a message would name it. */
  needs(revision: Revision): { need: ResourceNeed; of: string }[];
  /** The connectors that a revision reads. */
  connectors?(revision: Revision): (string | null)[];
  /** Whether it can run without writing anything. */
  canOnlyRead: boolean;
  /** Whether a report is on all its queries, or only on the last, unless one is named. */
  reportsAll: boolean;
  /** Looks at it as it is now. */
  present(viewer: Viewer, id: string): Promise<Revision>;
  /** The same, in a transaction that edits take turns with. */
  holding<Answer>(
    call: Call,
    id: string,
    work: (tx: Tx, present: Revision) => Promise<Answer>,
  ): Promise<Answer>;
  /** For one that operations change: the resources that they would name, and how to read it in their transaction. */
  sources?: {
    of(id: string, revision: Revision): string[];
    read(db: Db, viewer: Viewer, id: string): Promise<Revision>;
  };
  queries(revision: Revision): QueryPart[];
  /** Throws if a value is unknown, or does not fit. */
  checkValues(revision: Revision, params: ParameterValues): void;
  compare(viewer: Viewer, before: Revision | null, after: Revision): Promise<PartChange[]>;
  /** Throws if the firing fails. */
  perform(work: Work<Revision>, performance: Performance): Promise<void>;
}
