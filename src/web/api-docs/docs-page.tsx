import { useQuery } from '@tanstack/react-query';
import { useLocation } from '@tanstack/react-router';
import { Download, SearchX } from 'lucide-react';
import { type ReactElement, useDeferredValue, useEffect, useState } from 'react';
import { AetherError, ERROR_STATUS } from '../../common/errors.ts';
import {
  Badge,
  Button,
  EmptyState,
  Loaded,
  Logo,
  Muted,
  matchesWords,
  SearchInput,
  useDocumentTitle,
} from '../ui/index.ts';
import styles from './docs-page.module.css';
import { type OpenApi, operationsOf } from './openapi.ts';
import { Operation } from './operation.tsx';

const SPEC_PATH = '/swagger.json';
const MOST_FOUND = 20;

type Operations = ReturnType<typeof operationsOf>;

async function fetchSpec(): Promise<OpenApi> {
  const response = await fetch(SPEC_PATH);
  if (!response.ok)
    throw new AetherError('unavailable', `The server answered ${response.status} for ${SPEC_PATH}.`);
  return response.json();
}

export function DocsPage(): ReactElement {
  useDocumentTitle('API reference');
  const spec = useQuery({ queryKey: [SPEC_PATH], queryFn: fetchSpec, staleTime: Infinity });
  return <Loaded query={spec}>{(data) => <Reference spec={data} />}</Loaded>;
}

function Reference({ spec }: { spec: OpenApi }): ReactElement {
  const [typed, setTyped] = useState('');
  const search = useDeferredValue(typed);
  const target = useLocation({ select: ({ hash }) => hash });
  const matches = operationsOf(spec).filter(({ id, method, path, summary }) =>
    matchesWords(`${id} ${method} ${path} ${summary}`, search),
  );
  // Drawing every operation takes seconds, so the page holds one noun's, or a search's first.
  const shown = search
    ? matches.filter(({ id }, index) => index < MOST_FOUND || id === target)
    : matches.filter(({ noun }) => noun === target.split('.')[0]);

  // The browser looked for the fragment's target before it was rendered.
  useEffect(() => {
    document.getElementById(target)?.scrollIntoView();
  }, [target]);

  return (
    <div className={styles.page}>
      <nav className={styles.sidebar} aria-label="Operations">
        <a href="/" className={styles.brand}>
          <Logo size={20} />
          Aether
          <Badge>{spec.info.version}</Badge>
        </a>
        <SearchInput
          label="Search operations"
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
        <Index operations={matches} />
      </nav>
      <main className={styles.main}>
        <div className={styles.title}>
          <h1>
            <a href="/docs">API reference</a>
          </h1>
          <Button asChild icon={Download}>
            <a href={SPEC_PATH}>OpenAPI</a>
          </Button>
        </div>
        {!search && shown.length === 0 && <Introduction nouns={byNoun(matches).map(([noun]) => noun)} />}
        {byNoun(shown).map(([noun, operations]) => (
          <section key={noun} id={noun}>
            <h2>{noun}</h2>
            {operations.map((operation) => (
              <Operation key={operation.id} operation={operation} />
            ))}
          </section>
        ))}
        {search && matches.length > shown.length && (
          <Muted>{matches.length - shown.length} more match. Add a word to narrow them down.</Muted>
        )}
        {matches.length === 0 && (
          <EmptyState
            icon={SearchX}
            title="No operation matches"
            description="Search looks at names, paths and summaries."
          />
        )}
      </main>
    </div>
  );
}

function byNoun(operations: Operations): [noun: string, operations: Operations][] {
  const nouns = [...new Set(operations.map(({ noun }) => noun))].sort();
  return nouns.map((noun) => [noun, operations.filter((operation) => operation.noun === noun)]);
}

function Index({ operations }: { operations: Operations }): ReactElement {
  return (
    <div className={styles.index}>
      {byNoun(operations).map(([noun, ofNoun]) => (
        <div key={noun}>
          <strong>{noun}</strong>
          {ofNoun.map(({ id, method }) => (
            <a key={id} href={`#${id}`} aria-label={id}>
              {id.slice(noun.length + 1)}
              <span>{method}</span>
            </a>
          ))}
        </div>
      ))}
    </div>
  );
}

function Introduction({ nouns }: { nouns: string[] }): ReactElement {
  return (
    <div className={styles.introduction}>
      <p>
        Send a <a href="/settings/tokens">personal token</a> as <code>Authorization: Bearer TOKEN</code>. A
        call has the rights of the token’s owner, and what they may not view answers 404.
      </p>
      <p>
        Bodies and answers are JSON. In a query string, a value that is not text is written as JSON:{' '}
        <code>types=["notebook"]</code>. To get the next page of a list, pass its <code>nextCursor</code> as{' '}
        <code>cursor</code>.
      </p>
      <p>
        A failure answers <code>{'{"error": {"code", "message", "remedy"}}'}</code>. Match on the code, which
        is stable.
      </p>
      <details>
        <summary>Error codes</summary>
        <ul>
          {Object.entries(ERROR_STATUS).map(([code, status]) => (
            <li key={code}>
              <code>
                {status} {code}
              </code>
            </li>
          ))}
        </ul>
      </details>
      <nav className={styles.nouns} aria-label="Nouns">
        {nouns.map((noun) => (
          <a key={noun} href={`#${noun}`}>
            {noun}
          </a>
        ))}
      </nav>
    </div>
  );
}
