import { defaultStringifySearch } from '@tanstack/react-router';
import { File, TextSearch } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { nameOf, parentOf } from '../../common/files/paths.ts';
import { api, useApi } from '../api/index.ts';
import { type Entry, Finder } from '../shell/finder.tsx';
import { hrefOf } from '../shell/index.ts';
import { explain, useDebounced } from '../ui/index.ts';

const MOST_FILES = 10;
const MOST_LINES = 50;

interface BranchSearchProps {
  workspaceId: string;
  branch: string | undefined;
  onClose(): void;
}

/** Finds a branch's files by their names, and lines by their text. */
export function BranchSearch({ workspaceId: id, branch, onClose }: BranchSearchProps): ReactElement {
  const [search, setSearch] = useState('');
  const text = useDebounced(search.trim());
  const isSettled = text === search.trim();
  const options = { enabled: text !== '', staleTime: 0 };
  const files = useApi(api.workspaces.find, { id, branch, glob: globOf(text), limit: MOST_FILES }, options);
  const lines = useApi(api.workspaces.search, { id, branch, text, limit: MOST_LINES }, options);

  function opening(file: string, line?: number): Entry['run'] {
    const query = defaultStringifySearch({ view: 'files', branch, file, line });
    return (go) => go(hrefOf({ type: 'workspace', id }) + query);
  }
  const fileEntries = (files.data?.items ?? []).map(
    ({ path }): Entry => ({
      id: path,
      icon: File,
      label: nameOf(path),
      snippet: parentOf(path),
      run: opening(path),
    }),
  );
  const lineEntries = (lines.data?.items ?? []).map(({ path, line, text: found }): Entry => {
    const place = `${path}:${line}`;
    return { id: place, icon: TextSearch, label: found.trim(), snippet: place, run: opening(path, line) };
  });
  const groups = [
    { heading: files.data?.more ? `The first ${MOST_FILES} files` : 'Files', entries: fileEntries },
    { heading: lines.data?.more ? `The first ${MOST_LINES} lines` : 'Lines', entries: lineEntries },
  ];

  function statusOf(): string {
    const error = files.error ?? lines.error;
    if (!isSettled || files.isFetching || lines.isFetching) return 'Searching…';
    if (error) return explain(error).message;
    return text ? `Nothing matches “${text}”` : 'Type part of a file’s name, or of a line.';
  }
  return (
    <Finder
      title="Search the branch"
      prompt="Find a file or text"
      search={search}
      onSearch={setSearch}
      // Enter must not open what an earlier search found.
      groups={isSettled ? groups : []}
      status={statusOf()}
      onClose={onClose}
    />
  );
}

/** Any path that holds the text, whose brackets, as in `[id].tsx`, are letters. */
function globOf(text: string): string {
  return `**/*${text.replace(/[[\]\\]/g, '\\$&')}*`;
}
