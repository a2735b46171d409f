import { useQuery } from '@tanstack/react-query';
import { Download, SearchX } from 'lucide-react';
import { type ReactElement, useDeferredValue, useEffect, useState } from 'react';
import { AetherError, ERROR_STATUS } from '../../common/errors.ts';
import {
  Badge,
  Button,
  EmptyState,
  Loaded,
  Logo,
  matchesWords,
  SearchInput,
  useDocumentTitle,
} from '../ui/index.ts';
import styles from './docs-page.module.css';
import { type OpenApi, operationsOf } from './openapi.ts';
import { Operation } from './operation.tsx';

const SPEC_PATH = '/swagger.json';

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
  const operations = operationsOf(spec).filter(({ id, method, path, summary }) =>
    matchesWords(`${id} ${method} ${path} ${summary}`, search),
  );
  const nouns = [...new Set(operations.map(({ noun }) => noun))].sort();
  const operationsOn = (noun: string): typeof operations =>
    operations.filter((operation) => operation.noun === noun);

  // The browser looked for the fragment's target before it was rendered.
  useEffect(() => {
    document.getElementById(location.hash.slice(1))?.scrollIntoView();
  }, []);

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
        <div className={styles.index}>
          {nouns.map((noun) => (
            <div key={noun}>
              <strong>{noun}</strong>
              {operationsOn(noun).map(({ id, method }) => (
                <a key={id} href={`#${id}`} aria-label={id}>
                  {id.slice(noun.length + 1)}
                  <span>{method}</span>
                </a>
              ))}
            </div>
          ))}
        </div>
      </nav>
      <main className={styles.main}>
        <div className={styles.title}>
          <h1>API reference</h1>
          <Button asChild icon={Download}>
            <a href={SPEC_PATH}>OpenAPI</a>
          </Button>
        </div>
        {!search && <Introduction />}
        {nouns.map((noun) => (
          <section key={noun}>
            <h2>{noun}</h2>
            {operationsOn(noun).map((operation) => (
              <Operation key={operation.id} operation={operation} />
            ))}
          </section>
        ))}
        {nouns.length === 0 && (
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

function Introduction(): ReactElement {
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
    </div>
  );
}
