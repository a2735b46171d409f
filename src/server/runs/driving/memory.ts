import { hasCode } from '../../../common/errors.ts';
import type { Problem } from '../lifecycle.ts';
import type { Parts } from '../parts.ts';

const OUT_OF_MEMORY: Problem = {
  message: 'The sandbox ran out of memory, and its largest process was killed.',
  remedy: "Raise the memory limit in the workspace's settings, and relaunch the run.",
};

/** Why something in a sandbox failed, if that was memory. A runtime that cannot say holds nothing up. */
export async function memoryProblemOf({ runtime }: Parts, id: string): Promise<Problem | undefined> {
  try {
    return (await runtime.ranOutOfMemory(id)) ? OUT_OF_MEMORY : undefined;
  } catch (error) {
    if (hasCode(error, 'unavailable', 'conflict', 'git_failed')) return undefined;
    throw error;
  }
}
