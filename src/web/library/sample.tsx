import { Link, useNavigate } from '@tanstack/react-router';
import { ArrowRight, Bot, Sparkles, X } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { api, invalidate, useAction, useApi, useMe } from '../api/index.ts';
import { hrefOf, ResourceIcon } from '../shell/index.ts';
import { Button, createStore, IconButton, useStore } from '../ui/index.ts';
import { StartButtons } from './new-menu.tsx';
import styles from './sample.module.css';

type Sample = Awaited<ReturnType<typeof api.samples.create>>;

const STEPS = [
  {
    title: 'Ask',
    type: 'notebook',
    about: 'Query your data in shared SQL notebooks, and chart the answers.',
    inSample: 'See what the sales data says. Change a query and run it again.',
    open: 'Open the notebook',
  },
  {
    title: 'Decide',
    type: 'document',
    about: 'Write the plan together, live, in a shared document.',
    inSample: 'Read the plan that follows from the numbers, and settle its open question.',
    open: 'Open the plan',
  },
  {
    title: 'Build',
    type: 'workspace',
    about: 'Have a coding agent change your repository, in a sandbox.',
    inSample:
      'Approve the plan’s mission, or launch the scripted agent yourself. Then ask why a line exists.',
    open: 'Open the workspace',
  },
] as const;

/** The guide is a hint to one person, so it is kept in their browser. */
function useGuideKey(): string {
  return `aether.guide.${useMe().id}`;
}

function Steps({ sample }: { sample?: Sample }): ReactElement {
  return (
    <ol className={styles.steps}>
      {STEPS.map(({ title, type, about, inSample, open }, index) => (
        <li key={title}>
          <div className={styles.stepHeading}>
            <span className={styles.emblem}>
              <ResourceIcon type={type} />
            </span>
            <h3>
              <span>{index + 1}</span> {title}
            </h3>
          </div>
          <p>{sample ? inSample : about}</p>
          {sample && (
            <Link to={hrefOf({ type, id: sample[`${type}Id`] })}>
              {open}
              <ArrowRight size={14} />
            </Link>
          )}
        </li>
      ))}
    </ol>
  );
}

export function Welcome(): ReactElement {
  const { homeFolderId } = useMe();
  const key = useGuideKey();
  const navigate = useNavigate();
  const add = useAction(() => api.samples.create({}), {
    onSuccess: async (sample) => {
      saveGuide(key, sample);
      await Promise.all([invalidate(api.resources.list), navigate({ to: '/library' })]);
    },
  });
  return (
    <div className={styles.welcome}>
      <div>
        <h2>From a question to shipped code</h2>
        <p>
          Try all three steps on sample sales data, a plan, and a small repository with a scripted agent. It
          needs no account anywhere.
        </p>
      </div>
      <Button
        variant="primary"
        size="lg"
        icon={Sparkles}
        loading={add.isPending}
        onClick={() => add.mutate()}
      >
        Add a sample
      </Button>
      <Steps />
      <div className={styles.start}>
        <span>Or start with your own</span>
        <StartButtons folderId={homeFolderId} />
        <Button icon={Bot} asChild>
          <Link to="/start">Run a coding agent</Link>
        </Button>
      </div>
    </div>
  );
}

const guideChanges = createStore(0);

function saveGuide(key: string, sample: Sample | undefined): void {
  if (sample) localStorage.setItem(key, JSON.stringify(sample));
  else localStorage.removeItem(key);
  guideChanges.set(guideChanges.get() + 1);
}

/** Shown from when the sample is added until it is dismissed, or the sample is trashed. */
export function SampleGuide(): ReactNode {
  const key = useGuideKey();
  useStore(guideChanges);
  const sample: Sample | null = JSON.parse(localStorage.getItem(key) ?? 'null');
  const folder = useApi(api.resources.get, { id: sample?.id ?? '' }, { enabled: sample !== null });
  if (!sample || folder.error || folder.data?.trashedAt) return null;
  return (
    <section className={styles.guide} aria-label="Sample guide">
      <div className={styles.guideHeading}>
        <h2>Your sample is ready. Walk through it in three steps.</h2>
        <IconButton size="sm" icon={X} label="Dismiss the guide" onClick={() => saveGuide(key, undefined)} />
      </div>
      <Steps sample={sample} />
    </section>
  );
}
