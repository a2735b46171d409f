// What a run's work is compared with, on the host and inside a sandbox alike.

export interface Baseline {
  base: string;
  /** A newer commit of the base branch, which the agent has been asked to merge. */
  offered?: string;
}

/** The newest commit that `commit` shares with the others taken together, if any. */
type MergeBase = (commit: string, others: string[]) => Promise<string | null>;

/**
 * The base moves only as far as the run's history has taken it in. Any sooner, and the diff and the merge
 * would have the run undoing what others have done since it started.
 */
export async function baseOf(
  { base, offered }: Baseline,
  tips: string[],
  mergeBase: MergeBase,
): Promise<string> {
  if (!offered || offered === base || tips.length === 0) return base;
  const shared = await mergeBase(offered, tips);
  if (!shared) return base;
  return shared === offered || (await mergeBase(base, [shared])) === base ? shared : base;
}
