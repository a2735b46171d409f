import { useNavigate } from '@tanstack/react-router';
import { type ReactElement, type ReactNode, use } from 'react';
import { AetherError } from '../../common/errors.ts';
import { api, invalidate } from '../api/index.ts';
import { Features, hrefOf, type Importer, type ResourceRef } from '../shell/index.ts';
import { DropZone, explain, pickFiles, toast } from '../ui/index.ts';

function importerFor(file: File, importers: Importer[]): Importer {
  const name = file.name.toLowerCase();
  const importer = importers.find(({ extensions }) =>
    extensions.some((extension) => name.endsWith(extension)),
  );
  if (importer) return importer;
  const known = importers.flatMap(({ extensions }) => extensions);
  throw new AetherError(
    'unsupported_media_type',
    `The Library takes ${new Intl.ListFormat('en').format(known)} files.`,
  );
}

/** One at a time, so that a bad file costs only itself, and Cancel keeps those that are done. */
async function importAll(files: File[], folderId: string, importers: Importer[]): Promise<ResourceRef[]> {
  const cancelling = new AbortController();
  const action = { label: 'Cancel', run: () => cancelling.abort() };
  const made: ResourceRef[] = [];
  for (const [index, file] of files.entries()) {
    const description = files.length > 1 ? `${index + 1} of ${files.length}` : undefined;
    const dismiss = toast(`Importing ${file.name}`, { tone: 'progress', description, action });
    try {
      made.push(await importerFor(file, importers).importFile(file, folderId, cancelling.signal));
      void invalidate(api.resources.list);
    } catch (error) {
      if (cancelling.signal.aborted) break;
      const { message, remedy = '' } = explain(error);
      toast(`${file.name} was not imported`, { tone: 'danger', description: `${message} ${remedy}` });
    } finally {
      dismiss();
    }
  }
  return made;
}

interface Importing {
  take(files: File[]): Promise<void>;
  pick(): Promise<void>;
}

export function useImporting(folderId: string): Importing {
  const importers = use(Features).flatMap((feature) => feature.importers ?? []);
  const navigate = useNavigate();

  async function take(files: File[]): Promise<void> {
    const startedAt = location.href;
    const made = await importAll(files, folderId, importers);
    const [first] = made;
    if (!first) return;
    if (files.length === 1 && location.href === startedAt) await navigate({ to: hrefOf(first) });
    else toast(`Imported ${made.length} ${made.length === 1 ? 'file' : 'files'}`);
  }

  const accept = importers.flatMap(({ extensions }) => extensions);
  return { take, pick: () => pickFiles({ accept, multiple: true }).then(take) };
}

interface ImportZoneProps {
  folderId: string;
  disabled?: boolean;
  children: ReactNode;
}

export function ImportZone({ folderId, ...rest }: ImportZoneProps): ReactElement {
  return <DropZone label="Drop to import" onFiles={useImporting(folderId).take} {...rest} />;
}
