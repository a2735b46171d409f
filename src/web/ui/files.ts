/** Saves a file: from an address, such as `api.documents.export.url({ id })`, or from memory. */
export function download(source: string | Blob, filename = ''): void {
  const link = document.createElement('a');
  link.href = typeof source === 'string' ? source : URL.createObjectURL(source);
  link.download = filename;
  link.click();
  if (typeof source !== 'string') URL.revokeObjectURL(link.href);
}

/** Opens the browser's file picker. Resolves to no files if it is cancelled. */
export function pickFiles(options: { accept?: readonly string[]; multiple?: boolean } = {}): Promise<File[]> {
  const input = document.createElement('input');
  input.type = 'file';
  input.accept = options.accept?.join(',') ?? '';
  input.multiple = options.multiple ?? false;
  return new Promise((resolve) => {
    input.onchange = () => resolve(Array.from(input.files ?? []));
    input.oncancel = () => resolve([]);
    input.click();
  });
}
