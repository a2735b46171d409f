// Picking a repository. Its workspace's page then shows what was fetched, for review.
import { useNavigate } from '@tanstack/react-router';
import { BookMarked, Lock } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import type { GitHubRepository } from '../../common/operations/github.ts';
import { api, useAction, usePagedApi } from '../api/index.ts';
import { hrefOf } from '../shell/index.ts';
import {
  Badge,
  Field,
  FormDialog,
  Input,
  Item,
  Loaded,
  LoadMore,
  Muted,
  RelativeTime,
  SearchInput,
  useDebounced,
} from '../ui/index.ts';
import { ConnectGitHub, useGitHubStatus } from './connection.tsx';
import styles from './github.module.css';

const PAGE_SIZE = 30;

/** `children` go above the list. */
export function ImportDialog({ children, onClose }: { children?: ReactNode; onClose(): void }): ReactElement {
  const navigate = useNavigate();
  const status = useGitHubStatus();
  const [repository, setRepository] = useState('');
  const [typedName, setTypedName] = useState<string>();
  const name = typedName ?? repository.split('/')[1] ?? '';
  const start = useAction(api.github.import, {
    inlineError: true,
    invalidates: [api.workspaces.list],
    onSuccess: (workspace) => navigate({ to: hrefOf(workspace) }),
  });
  return (
    <FormDialog
      title="Add a workspace"
      description="Aether fetches the repository, shows it to you for review, and then keeps following it with your account."
      submitLabel="Review repository"
      onClose={onClose}
      onSubmit={() => start.mutate({ repository, name })}
      disabled={!repository || !name.trim()}
      pending={start.isPending}
      error={start.error}
    >
      {children}
      <Loaded query={status}>
        {(now) =>
          now.account && !now.device ? (
            <>
              <Repositories picked={repository} onPick={setRepository} />
              <Field label="Name">
                <Input value={name} onChange={(event) => setTypedName(event.target.value)} />
              </Field>
            </>
          ) : (
            <ConnectGitHub status={now} />
          )
        }
      </Loaded>
    </FormDialog>
  );
}

function Repositories({ picked, onPick }: { picked: string; onPick(fullName: string): void }): ReactElement {
  const [typed, setTyped] = useState('');
  const search = useDebounced(typed, 250);
  const list = usePagedApi(api.github.repositories, { search, limit: PAGE_SIZE }, { keepPrevious: true });
  return (
    <>
      <SearchInput
        label="Search your repositories"
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
      />
      <div
        className={styles.repositories}
        role="radiogroup"
        aria-label="Repository"
        aria-busy={list.isFetching}
      >
        <Loaded query={list}>
          {(items) => (
            <>
              {items.map((item) => (
                <label key={item.fullName}>
                  <input
                    type="radio"
                    name="repository"
                    checked={item.fullName === picked}
                    onChange={() => onPick(item.fullName)}
                  />
                  <Repository {...item} />
                </label>
              ))}
              {items.length === 0 && (
                <p>Nothing matches. For someone else's public repository, give OWNER/NAME.</p>
              )}
              <LoadMore query={list} />
            </>
          )}
        </Loaded>
      </div>
    </>
  );
}

function Repository({
  fullName,
  description,
  archived,
  canPush,
  pushedAt,
  ...repository
}: GitHubRepository): ReactElement {
  return (
    <Item
      leading={repository.private ? <Lock role="img" aria-label="Private" /> : <BookMarked />}
      title={fullName}
      description={description}
      trailing={
        archived || !canPush ? (
          <Badge>{archived ? 'Archived' : 'Read-only'}</Badge>
        ) : (
          <Muted>{pushedAt && <RelativeTime at={pushedAt} />}</Muted>
        )
      }
    />
  );
}
