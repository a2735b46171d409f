// The supervisor's requests that find, install and lend agents.
import * as z from 'zod';
import { MAX_LOGIN_BYTES } from '../agents/logins.ts';
import { PROFILE_NAMES, type ProfileName } from '../agents/profiles.ts';

export interface AgentSetupRequests {
  /** Which of these programs would start, and how these agents stand in the home. */
  survey: { programs: string[]; profiles: ProfileName[] };
  /** Updates what npm has put in the home, and adds what is missing of `adds`. Streams what it has to tell. */
  install: { profile: ProfileName; adds: 'nothing' | 'agent' | 'agent-and-adapter' };
  /** Copies the agent's installation into the folder for lending. */
  copyInstallation: { profile: ProfileName };
  /** The home's login file, unless there is none or it is a link. */
  readLogin: { profile: ProfileName };
  /** Replaces it, if it still holds `before`. */
  renewLogin: { profile: ProfileName; before: string; after: string };
  /** The borrowed login as it was last given, and as the agent has it now. */
  borrowedLogin: { profile: ProfileName };
  /** Gives the agent a login. With `ifStill`, a copy that the agent has changed from that is left as it is. */
  borrowLogin: { profile: ProfileName; login: string; ifStill?: string };
}

const login = z.string().max(MAX_LOGIN_BYTES).nullable();
const programs = z.array(z.string().max(32_000)).max(2000);

const surveyed = z.object({
  version: z.string().max(100).nullable(),
  hasLogin: z.boolean(),
  /** The programs that a copy of its installation would have. */
  lendable: programs,
  /** Changes whenever that copy would. */
  fingerprint: z.string().regex(/^[a-f\d]{32}$/),
});

export const agentSetupAnswers = {
  survey: z.object({
    inHome: programs,
    inSystem: programs,
    profiles: z.partialRecord(z.enum(PROFILE_NAMES), surveyed),
  }),
  install: z.null(),
  copyInstallation: z.null(),
  readLogin: login,
  renewLogin: z.boolean(),
  borrowedLogin: z.object({ given: login, current: login }),
  borrowLogin: z.null(),
};
