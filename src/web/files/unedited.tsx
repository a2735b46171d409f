// What is shown of a file that is not text.
import { Download, File, FileQuestion, FileSymlink, FolderGit2, Lock, Upload } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';
import { formatBytes } from '../../common/bytes.ts';
import { MAX_FILE_BYTES } from '../../common/files/limits.ts';
import { api } from '../api/index.ts';
import { Button, EmptyState, toastError } from '../ui/index.ts';
import styles from './files.module.css';
import type { OpenFile } from './open-file.ts';
import type { Place } from './place.ts';
import { pickReplacement } from './uploads.ts';

export function Unedited({ place, file: { entry, image } }: { place: Place; file: OpenFile }): ReactElement {
  if (!entry)
    return (
      <EmptyState
        icon={FileQuestion}
        title="Nothing is here"
        description="It may have been moved or deleted."
      />
    );
  const { path, kind, locked, target, revision } = entry;
  if (image) return <Raster image={image} path={path} />;
  if (kind === 'link')
    return (
      <EmptyState
        icon={FileSymlink}
        title="This is a link"
        description={
          <>
            It leads to <code>{target}</code>. Links are never followed.
          </>
        }
      />
    );
  if (kind === 'submodule')
    return (
      <EmptyState
        icon={FolderGit2}
        title="This is a submodule"
        description="Its files are in another repository."
      />
    );
  if (kind !== 'file')
    return (
      <EmptyState
        icon={FileQuestion}
        title={kind === 'folder' ? 'This is a folder' : 'This is a socket, pipe or device'}
      />
    );
  if (locked) {
    return (
      <EmptyState
        icon={Lock}
        title="This file is locked"
        description="It may hold credentials, so it can only be replaced or deleted here. Use a terminal for anything else."
      >
        {place.canWrite && (
          <Button icon={Upload} onClick={() => pickReplacement(place, path).catch(toastError)}>
            Replace…
          </Button>
        )}
      </EmptyState>
    );
  }
  if (!revision)
    return (
      <EmptyState
        icon={File}
        title={`This file is larger than ${formatBytes(MAX_FILE_BYTES)}`}
        description="Use a terminal or git for it."
      />
    );
  return (
    <EmptyState
      icon={File}
      title="This file is not UTF-8 text"
      description="Editing it here could damage it."
    >
      <Button asChild icon={Download}>
        <a href={api.files.download.url({ ...place.where, path })}>Download</a>
      </Button>
    </EmptyState>
  );
}

function Raster({ image, path }: { image: Blob; path: string }): ReactElement {
  const [address, setAddress] = useState<string>();
  useEffect(() => {
    const made = URL.createObjectURL(image);
    setAddress(made);
    return () => URL.revokeObjectURL(made);
  }, [image]);
  return <Picture address={address} path={path} />;
}

export function Picture({ address, path }: { address: string | undefined; path: string }): ReactElement {
  return (
    <div className={styles.picture}>
      <img src={address} alt={path} draggable={false} />
    </div>
  );
}
