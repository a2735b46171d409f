// From an admitted run to a sandbox that is ready for its agent. A crash before the set-up script starts it
// all again; from then on the sandbox is picked up as it stands, so that the script never runs twice.
import { hasCode, messageOf } from '../../../common/errors.ts';
import { homeIdOf } from '../../access/index.ts';
import { MINUTE } from '../../platform/index.ts';
import { Supervisor, sandboxSettingsOf } from '../../sandboxes/index.ts';
import { beginUse } from '../agents/lending/borrowing.ts';
import { loanOf } from '../agents/lending/loans.ts';
import { checkoutRefsOf } from '../changes/bases.ts';
import { authorOf } from '../changes/credits.ts';
import { within } from '../deadlines.ts';
import { chooseOpeningMessages } from '../messages.ts';
import type { Parts } from '../parts.ts';
import { amend, type Change, nextStep, type RunRecord, readRun, untilRun } from '../records.ts';
import { refuseUnlessOwnerMayLaunch } from '../reopening.ts';
import { acceptedTerms } from '../settings/terms.ts';
import { LaunchProgress } from './launch-progress.ts';
import { readSetup, setUp } from './set-up.ts';
import { isRunning, problemOf, throwIfPassing } from './steps.ts';

const CHECKOUT_MS = 10 * MINUTE;
const MOST_TRIES = 3;

const NO_CHECKOUT = { checkout_owner_id: null };

/** Null if the run was stopped meanwhile. By then nothing is under way in its sandbox's making. */
export function provision(parts: Parts, run: RunRecord, signal: AbortSignal): Promise<Change | null> {
  return within(null, signal, async (watching) => {
    const stopped = new AbortController();
    const isStopped = (now: RunRecord): boolean =>
      nextStep(now) !== 'provision' || now.attempt !== run.attempt;
    void Promise.allSettled([untilRun(parts, run.id, isStopped, watching)]).then(() => stopped.abort());
    try {
      return await keepTrying(parts, run, stopped.signal);
    } catch (error) {
      if (stopped.signal.aborted) return null;
      throw error;
    }
  });
}

async function keepTrying(parts: Parts, first: RunRecord, signal: AbortSignal): Promise<Change> {
  let run = first;
  for (let tries = 1; ; tries++) {
    const provisioner = new Provisioner(parts, run, signal);
    try {
      return await provisioner.provision();
    } catch (error) {
      const step = await provisioner.progress.end();
      signal.throwIfAborted();
      await throwIfHeldUp(parts, run, error);
      const isAlive = await isRunning(parts, run.id);
      if (step === 'setup' && !isAlive) return { event: { type: 'lost' }, also: NO_CHECKOUT };
      // A reply can be lost. And bubblewrap gives up if a mount of the host's goes away while it starts.
      const isMishap =
        (isAlive || step === 'checkout') && hasCode(error, 'unavailable') && tries < MOST_TRIES;
      // Whatever the last agent did to its checkout, the branch has the work.
      const isSpoiled = provisioner.reusesFiles && step === 'checkout';
      if (!isMishap && !isSpoiled) {
        const problem = await problemOf(parts, run, 'The sandbox could not be prepared', error);
        return {
          event: { type: 'provisioning-failed', problem },
          also: { ...NO_CHECKOUT, launch_step: step },
        };
      }
      run = { ...((await readRun(parts.platform.store.db, run.id)) ?? run), ...NO_CHECKOUT };
    }
  }
}

/** The driver then comes back for as long as that lasts, and the run says what it is waiting for. */
async function throwIfHeldUp(parts: Parts, { id }: RunRecord, failure: unknown): Promise<void> {
  try {
    await parts.runtime.check();
    throwIfPassing(parts, failure);
  } catch (error) {
    const waiting = { launch_detail: `${messageOf(error)} Trying again.` };
    await parts.platform.store.transact(async (tx) => {
      const step = (await readRun(tx, id))?.launch_step ?? 'image';
      await amend(parts, tx, id, { ...waiting, launch_step: step });
    });
    throw error;
  }
}

class Provisioner {
  readonly progress: LaunchProgress;
  reusesFiles = false;
  readonly #parts: Parts;
  #run: RunRecord;
  readonly #signal: AbortSignal;

  constructor(parts: Parts, run: RunRecord, signal: AbortSignal) {
    this.progress = new LaunchProgress(parts, run);
    this.#parts = parts;
    this.#run = run;
    this.#signal = signal;
  }

  async provision(): Promise<Change> {
    const run = this.#run;
    const { db } = this.#parts.platform.store;
    const terms = await acceptedTerms(db, run);
    let notices = run.notices;
    if (run.launch_step !== 'setup') {
      await refuseUnlessOwnerMayLaunch(this.#parts, db, run);
      if (run.follows_base) await this.#fetch();
      const ofSystem = await this.#startSandbox(terms.image);
      const ofLoan = await this.#borrow(terms.image);
      const ofCheckout = await this.#whileUpdating(() => this.#checkOut());
      const ofFetch = run.attempt === 1 ? JSON.parse(this.#run.notices) : [];
      notices = JSON.stringify([...new Set([...ofFetch, ...ofSystem, ...ofLoan, ...ofCheckout])]);
      const isSetUp = this.reusesFiles && (await readSetup(db, run.id)) !== null;
      if (terms.setupScript !== '' && !isSetUp) await this.progress.beginSetup(notices);
    }
    if ((await this.progress.end()) === 'setup') await setUp(this.#parts, run, terms, this.#signal);
    await chooseOpeningMessages(this.#parts, run);
    return {
      event: { type: 'provisioned' },
      also: { notices, checkout_owner_id: run.owner_id, launch_step: 'starting', launch_detail: null },
    };
  }

  /** The run starts from where its base branch stands once the workspace's remote has been asked. */
  async #fetch(): Promise<void> {
    const { platform, mirrors, repositories } = this.#parts;
    const { id, workspace_id, base_branch, base_commit } = this.#run;
    this.progress.show('fetching');
    const notices = JSON.stringify(await mirrors.freshen(workspace_id));
    const tip = await repositories.of(workspace_id).resolveBranch(base_branch);
    const fetched = { notices, base_commit: tip ?? base_commit, follows_base: 0 };
    await platform.store.transact((tx) => amend(this.#parts, tx, id, fetched));
    this.#run = { ...this.#run, ...fetched };
  }

  /** Only the sandbox can tell whether it lacks the agent. If so, it starts again with the lender's. */
  async #borrow(image: string | null): Promise<string[]> {
    const loan = await loanOf(this.#parts.platform.store.db, this.#run);
    if (!loan) return [];
    const { notice, copy } = await beginUse(this.#parts, loan, this.#signal);
    if (copy) await this.#startSandbox(image, copy);
    return [notice];
  }

  async #whileUpdating<Result>(work: () => Promise<Result>): Promise<Result> {
    const onWait = (): void =>
      this.progress.show('checkout', `Looking for an update of ${this.#run.agent_name}`);
    const working = work();
    // A failure waits too, so that no step is shown after it.
    await Promise.allSettled([
      working,
      this.#parts.installations.updateIfDue(this.#run, this.#signal, onWait),
    ]);
    return working;
  }

  /** Gives what its system lacks. */
  async #startSandbox(image: string | null, lentCopy?: string): Promise<string[]> {
    const { platform, runtime, repositories, environments } = this.#parts;
    const run = this.#run;
    this.progress.show('image');
    // Files that another member's agent has had could run anything with this member's home.
    this.reusesFiles = run.checkout_owner_id === run.owner_id && (await runtime.list()).includes(run.id);
    if (!this.reusesFiles) {
      // After a crash, the files that are about to be made must not pass for an earlier attempt's.
      if (run.attempt > 1) await platform.store.transact((tx) => amend(this.#parts, tx, run.id, NO_CHECKOUT));
      await runtime.remove(run.id);
    }
    const homeId = await homeIdOf(platform.store.db, { userId: run.owner_id, orgId: run.org_id });
    const { system, notices } = await environments.systemOfRun(homeId, image);
    await runtime.start({
      system,
      id: run.id,
      objectsDir: repositories.of(run.workspace_id).objectsDir,
      homeOf: run.role === 'check' ? null : homeId,
      outbound: true,
      ...(lentCopy && { lent: { dir: lentCopy, kind: 'read' } }),
      settings: { ...(await sandboxSettingsOf(platform.store.db, run.workspace_id)), image },
      ...(!this.reusesFiles && { firstCommit: run.published_commit ?? run.base_commit }),
      onProgress: (line) => this.progress.show('image', line),
      signal: this.#signal,
    });
    return notices;
  }

  /** Gives what the checkout lacks. */
  async #checkOut(): Promise<string[]> {
    const { runtime, proxy, repositories } = this.#parts;
    const run = this.#run;
    const repository = repositories.of(run.workspace_id);
    this.progress.show('checkout');
    await Promise.all([repository.hold(run.id, run.base_commit), proxy.ensure()]);
    const checkout = {
      ...(await checkoutRefsOf(this.#parts, run)),
      author: await authorOf(this.#parts.platform.store.db, run),
      origin: await this.#parts.originOf?.(run.workspace_id),
    };
    const supervisor = new Supervisor(runtime, run.id);
    return within(CHECKOUT_MS, this.#signal, async (limit) => {
      if (this.reusesFiles) await supervisor.ask('recycle', {}, limit);
      return (await supervisor.ask('checkout', checkout, limit)).notices;
    });
  }
}
