import { Upload } from 'lucide-react';
import { type DragEvent, type ReactElement, type ReactNode, useState } from 'react';
import { cx } from './class-names.ts';
import styles from './drop-zone.module.css';

interface DropZoneProps {
  /** Shown while files hover, as in "Drop to import". */
  label: string;
  onFiles(files: File[], target: Element): void;
  disabled?: boolean;
  className?: string;
  children: ReactNode;
}

/** Takes files dropped anywhere on its children, before an editor among them can. Pair it with `pickFiles`. */
export function DropZone({ label, onFiles, disabled, className, children }: DropZoneProps): ReactElement {
  const [hovering, setHovering] = useState(false);

  function claim(event: DragEvent): boolean {
    if (disabled || !event.dataTransfer.types.includes('Files')) return false;
    event.preventDefault();
    event.stopPropagation();
    return true;
  }

  return (
    <div
      className={cx(styles.zone, className)}
      onDragOverCapture={(event) => setHovering(claim(event))}
      onDragLeaveCapture={(event) => {
        if (!event.currentTarget.contains(event.relatedTarget as Node | null)) setHovering(false);
      }}
      onDropCapture={(event) => {
        setHovering(false);
        if (claim(event)) onFiles(Array.from(event.dataTransfer.files), event.target as Element);
      }}
    >
      {children}
      {hovering && (
        <div className={styles.overlay}>
          <span>
            <Upload />
            {label}
          </span>
        </div>
      )}
    </div>
  );
}
