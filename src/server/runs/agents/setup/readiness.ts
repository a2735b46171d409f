// Which agents would start for a member: on their own account, and on each one that is lent to them.
import { isAbsolute } from 'node:path';
import { loginIn } from '../../../../common/agents/logins.ts';
import { PROFILE_NAMES, PROFILES, type ProfileName } from '../../../../common/agents/profiles.ts';
import type { Loan, Readiness } from '../../../../common/operations/agent-setup.ts';
import type { Agent } from '../../../../common/operations/agents.ts';
import { RUN_MODES, type RunMode } from '../../../../common/runs/states.ts';
import { INSIDE } from '../../../../common/supervisor/layout.ts';
import type { Answers, Requests } from '../../../../common/supervisor/protocol.ts';
import { homeIdOf } from '../../../access/index.ts';
import { type Caller, MINUTE } from '../../../platform/index.ts';
import { DEFAULT_SETTINGS, sandboxSettingsOf } from '../../../sandboxes/index.ts';
import { within } from '../../deadlines.ts';
import type { Parts } from '../../parts.ts';
import { ensureBuiltIns } from '../built-ins.ts';
import { agentOf, selectAgents } from '../definitions.ts';
import { listLoans } from '../lending/loans.ts';
import { asRunsOf, type ErrandSpec, onErrand } from './errands.ts';

type Survey = Answers['survey'];

/** What a loan brings, if its lender is signed in. */
interface Offer extends Loan {
  programs: string[];
}

const MAX_AGENTS = 500;

export async function checkAgents(
  parts: Parts,
  caller: Caller,
  workspaceId: string | undefined,
  signal: AbortSignal,
): Promise<Readiness[]> {
  const { db } = parts.platform.store;
  await ensureBuiltIns(parts, caller.orgId);
  const rows = await selectAgents(db, caller).orderBy('resources.name').limit(MAX_AGENTS).execute();
  const agents = rows.map(agentOf).filter(({ actions }) => actions.includes('use'));
  const programs = [
    ...new Set(agents.flatMap((agent) => RUN_MODES.flatMap((mode) => programsOf(agent, mode)))),
  ];
  const image = workspaceId && (await sandboxSettingsOf(db, workspaceId)).image;
  const loans = (await listLoans(db, caller)).filter(({ borrower }) => borrower.id === caller.userId);
  const ownSpec = await asRunsOf(parts, await homeIdOf(db, caller));
  const [own, inImage, offers] = await Promise.all([
    survey(parts, ownSpec, { programs, profiles: [...PROFILE_NAMES] }, signal),
    // Someone else chose that image, so it does not get the member's home just for a look.
    image &&
      survey(
        parts,
        { homeOf: null, settings: { ...DEFAULT_SETTINGS, image } },
        { programs, profiles: [] },
        signal,
      ),
    Promise.all(loans.map((loan) => offerOf(parts, loan, caller.orgId, signal))),
  ]);
  const found = [...own.inHome, ...(inImage || own).inSystem];
  return agents.map((agent) => readinessOf(agent, own, found, offers.flat()));
}

function survey(
  parts: Parts,
  spec: ErrandSpec,
  request: Requests['survey'],
  signal: AbortSignal,
): Promise<Survey> {
  return onErrand(parts, spec, signal, (supervisor) =>
    within(MINUTE, signal, (limit) => supervisor.ask('survey', request, limit)),
  );
}

async function offerOf(parts: Parts, loan: Loan, orgId: string, signal: AbortSignal): Promise<Offer[]> {
  const homeId = await homeIdOf(parts.platform.store.db, { userId: loan.lender.id, orgId });
  const standing = await lenderStanding(parts, homeId, loan.profile, signal);
  return standing ? [{ ...loan, programs: standing.lendable }] : [];
}

/** Undefined if their home has no login that could be lent. */
export function lenderStanding(
  parts: Parts,
  homeId: string,
  profile: ProfileName,
  signal: AbortSignal,
): Promise<Survey['profiles'][ProfileName]> {
  return onErrand(parts, { homeOf: homeId }, signal, (supervisor) =>
    within(MINUTE, signal, async (limit) => {
      if (!loginIn(profile, await supervisor.ask('readLogin', { profile }, limit))) return undefined;
      return (await supervisor.ask('survey', { programs: [], profiles: [profile] }, limit)).profiles[profile];
    }),
  );
}

/** What has to be found for a command to start. A program in the checkout cannot be looked for beforehand. */
export function programsFor([program = '']: string[], profile: ProfileName | null): string[] {
  const isInCheckout = isAbsolute(program)
    ? program.startsWith(`${INSIDE.checkout}/`)
    : program.includes('/');
  if (isInCheckout || program.includes('{')) return [];
  const packages = profile ? PROFILES[profile].packages.map((npmPackage) => npmPackage.program) : [];
  return packages.includes(program) ? packages : [program];
}

function programsOf(agent: Agent, mode: RunMode): string[] {
  return agent[mode] ? programsFor(agent[mode], agent.profile) : [];
}

function readinessOf(agent: Agent, own: Survey, found: string[], offers: Offer[]): Readiness {
  const { id, name, profile } = agent;
  const modesWith = (programs: string[]): RunMode[] =>
    RUN_MODES.filter(
      (mode) => agent[mode] && programsOf(agent, mode).every((program) => programs.includes(program)),
    );
  const modes = modesWith(found);
  const standing = profile && own.profiles[profile];
  return {
    id,
    name,
    profile,
    installed: modes.length > 0,
    version: standing?.version ?? null,
    loginFound: standing?.hasLogin ?? null,
    modes,
    lenders: offers
      .filter((offer) => agent.builtIn && offer.profile === profile)
      .map(({ lender, programs }) => ({ ...lender, modes: modesWith([...found, ...programs]) }))
      .filter((lender) => lender.modes.length > 0),
  };
}
