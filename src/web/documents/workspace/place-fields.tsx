import { ChevronLeft, ChevronRight, FileText, Folder } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import { MARKDOWN_PATH } from '../../../common/documents/file-names.ts';
import { api, useApi, usePagedApi } from '../../api/index.ts';
import {
  Callout,
  Choice,
  Field,
  IconButton,
  Input,
  Item,
  Loaded,
  LoadMore,
  plainOptions,
  Select,
} from '../../ui/index.ts';
import styles from './workspace.module.css';

/** An empty `branch` is the base branch, and an empty `path` is no file. */
export interface Place {
  workspaceId: string;
  branch: string;
  path: string;
}

/** `place` is in the first workspace until another is chosen. */
export function usePlace(initial?: Place): [Place, (place: Place) => void] {
  const [chosen, choose] = useState(initial);
  const first = useApi(api.workspaces.list, { limit: 500 }).data?.items[0];
  return [chosen ?? { workspaceId: first?.id ?? '', branch: '', path: '' }, choose];
}

interface PlaceProps {
  place: Place;
  onChange(place: Place): void;
}

export function PlaceFields({ place, onChange, hint }: PlaceProps & { hint?: string }): ReactElement {
  const workspaces = useApi(api.workspaces.list, { limit: 500 });
  const fields = (options: ReactNode): ReactElement => (
    <>
      <div className={styles.pair}>
        <Field label="Workspace">
          <Select
            value={place.workspaceId}
            onChange={(event) => onChange({ workspaceId: event.target.value, branch: '', path: '' })}
          >
            {options}
          </Select>
        </Field>
        <BranchField place={place} onChange={onChange} />
      </div>
      <Browser key={`${place.workspaceId} ${place.branch}`} place={place} onChange={onChange} />
      <Field label="Path" hint={hint}>
        <Input
          mono
          value={place.path}
          placeholder="docs/plan.md"
          onChange={(event) => onChange({ ...place, path: event.target.value })}
        />
      </Field>
    </>
  );
  return (
    <Loaded query={workspaces}>
      {({ items }) =>
        items.length === 0 ? (
          <Callout title="You have no workspace yet">
            Add one under Workspaces, or ask for one to be shared with you.
          </Callout>
        ) : (
          fields(
            items.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            )),
          )
        )
      }
    </Loaded>
  );
}

function BranchField({ place, onChange }: PlaceProps): ReactElement {
  const branches = useApi(api.workspaces.branches, { id: place.workspaceId, limit: 500 }).data?.items ?? [];
  const base = branches.find(({ kind }) => kind === 'base')?.name ?? '';
  return (
    <Choice
      label="Branch"
      options={plainOptions(branches.filter(({ kind }) => kind !== 'run').map(({ name }) => name))}
      value={place.branch || base}
      onChange={(value) => onChange({ ...place, branch: value })}
    />
  );
}

function Browser({ place, onChange }: PlaceProps): ReactElement {
  const [folder, setFolder] = useState('');
  const entries = usePagedApi(api.workspaces.files, {
    id: place.workspaceId,
    branch: place.branch || undefined,
    path: folder,
    limit: 500,
  });
  return (
    <div className={styles.browser}>
      <div className={styles.folder}>
        <IconButton
          size="sm"
          icon={ChevronLeft}
          label="Up one folder"
          disabled={!folder}
          onClick={() => setFolder(folder.replace(/\/?[^/]*$/, ''))}
        />
        <strong aria-live="polite">{folder || 'Top of the repository'}</strong>
      </div>
      <div className={styles.entries}>
        <Loaded query={entries}>
          {(items) => {
            const shown = items.filter(
              ({ kind, path }) => kind === 'folder' || (kind === 'file' && MARKDOWN_PATH.test(path)),
            );
            if (shown.length === 0) return <p>No Markdown files here</p>;
            return shown.map(({ kind, path }) => (
              <button
                key={path}
                type="button"
                className={styles.entry}
                aria-pressed={kind === 'file' ? path === place.path : undefined}
                onClick={() => (kind === 'file' ? onChange({ ...place, path }) : setFolder(path))}
              >
                <Item
                  leading={kind === 'file' ? <FileText /> : <Folder />}
                  title={path.split('/').at(-1)}
                  trailing={kind === 'folder' && <ChevronRight size={14} />}
                />
              </button>
            ));
          }}
        </Loaded>
        <LoadMore query={entries} />
      </div>
    </div>
  );
}
