import { Check, Copy } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';
import { IconButton } from './button.tsx';
import styles from './copy.module.css';

/** Also works on a server reached over plain HTTP, where browsers hide `navigator.clipboard`. */
export async function copyText(text: string): Promise<void> {
  if (isSecureContext) return navigator.clipboard.writeText(text);
  const fill = (event: ClipboardEvent): void => {
    event.preventDefault();
    event.clipboardData?.setData('text/plain', text);
  };
  document.addEventListener('copy', fill, { once: true });
  document.execCommand('copy');
}

interface CopyProps {
  value: string;
  /** What the value is, as in "Copy invite link". */
  label: string;
}

export function CopyButton({ value, label }: CopyProps): ReactElement {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(() => setCopied(false), 1500);
    return () => clearTimeout(timer);
  }, [copied]);
  return (
    <IconButton
      size="sm"
      icon={copied ? Check : Copy}
      label={copied ? 'Copied' : `Copy ${label}`}
      onClick={() => copyText(value).then(() => setCopied(true))}
    />
  );
}

/** A link, token or command, of one line or several, to be copied. */
export function CopyField({ value, label }: CopyProps): ReactElement {
  return (
    <figure className={styles.field} aria-label={label}>
      <code>{value}</code>
      <CopyButton value={value} label={label} />
    </figure>
  );
}
