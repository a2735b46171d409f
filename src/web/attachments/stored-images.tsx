import { Images } from 'lucide-react';
import type { ReactElement } from 'react';
import { formatBytes } from '../../common/bytes.ts';
import type { Attachment } from '../../common/operations/attachments.ts';
import { api, useAction, useApi } from '../api/index.ts';
import {
  Dialog,
  EmptyState,
  Loaded,
  MenuItem,
  Muted,
  openDialog,
  RelativeTime,
  RemoveButton,
} from '../ui/index.ts';
import styles from './stored-images.module.css';

export function StoredImagesItem({ id }: { id: string }): ReactElement {
  return (
    <MenuItem icon={Images} onSelect={() => openDialog((close) => <ImagesDialog id={id} onClose={close} />)}>
      Stored images…
    </MenuItem>
  );
}

function ImagesDialog({ id, onClose }: { id: string; onClose(): void }): ReactElement {
  const images = useApi(api.attachments.list, { id }, { staleTime: 0 });
  const description = 'An image stays here when it leaves the text, so that History can show it.';
  return (
    <Dialog title="Stored images" description={description} onClose={onClose}>
      <Loaded query={images}>
        {({ items }) =>
          items.length === 0 ? (
            <EmptyState icon={Images} title="No images" description="Paste or drop one into the text." />
          ) : (
            <ul className={styles.images}>
              {items.map((image, index) => (
                <StoredImage key={image.name} id={id} image={image} label={`Image ${index + 1}`} />
              ))}
            </ul>
          )
        }
      </Loaded>
    </Dialog>
  );
}

function StoredImage({ id, image, label }: { id: string; image: Attachment; label: string }): ReactElement {
  const { name, byteSize, createdAt } = image;
  const remove = useAction(api.attachments.delete);
  return (
    <li>
      <img src={api.attachments.download.url({ id, name })} alt={label} loading="lazy" />
      <Muted>
        {formatBytes(byteSize)} · <RelativeTime at={createdAt} />
      </Muted>
      <RemoveButton
        verb="Delete"
        name={label}
        description="It is gone for good. Text that shows it, in any version, is left with a gap."
        onConfirm={() => remove.mutate({ id, name })}
      />
    </li>
  );
}
