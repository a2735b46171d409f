import type { Changed, FilePlace } from '../../common/operations/files.ts';
import { api, invalidate } from '../api/index.ts';
import { toast } from '../ui/index.ts';
import type { Drafts } from './drafts.ts';

const POLL_MS = 5000;

/** What the parts of the browser know of the home, branch or run that it shows. */
export interface Place {
  where: FilePlace;
  /** What its top is called. */
  label: string;
  canWrite: boolean;
  /** Whether programs may be changing its files, which they do without telling anyone. */
  isRunning: boolean;
  drafts: Drafts;
  /** The file that is shown. */
  file: string | undefined;
  /** The line of it that the address names. */
  line: number | undefined;
  /** Shows a file, or none, and maybe on another branch. */
  show(file: string | undefined, branch?: string): void;
  /** Opens a folder in the tree, and those above it. */
  reveal(folder: string): void;
}

export function pollingOf({ isRunning }: Place): number | false {
  return isRunning && POLL_MS;
}

export async function refresh(where: FilePlace): Promise<void> {
  await Promise.all([invalidate(api.files.list, where), invalidate(api.files.get, where)]);
}

/** Brings the page up to date after a change, which leaves `file` to be shown. */
export async function afterChange(
  place: Place,
  { commit }: Changed,
  file = place.file ?? null,
): Promise<void> {
  if (commit?.proposed) {
    toast(`Proposed on ${commit.branch}`, {
      description: `${place.where.branch} follows a remote, so it stays as it is.`,
    });
    return place.show(file ?? undefined, commit.branch);
  }
  if (file !== (place.file ?? null)) place.show(file ?? undefined);
  await refresh(place.where);
}
