import { AetherError } from '../../../common/errors.ts';
import type { Table } from '../../../common/operations/tables.ts';
import type { FileSettings } from '../../../common/results/file-settings.ts';
import { api } from '../../api/index.ts';

interface UploadOptions {
  parentId: string;
  settings: FileSettings;
  signal: AbortSignal;
  /** How much of the file has been sent, from 0 to 1. */
  onProgress(fraction: number): void;
}

/** Makes a table from a file. It goes around the API client because `fetch` reports no upload progress. */
export function uploadTable(
  file: File,
  { parentId, settings, signal, onProgress }: UploadOptions,
): Promise<Table> {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open('POST', api.tables.upload.url({ ...settings, name: file.name, parentId }));
    request.responseType = 'json';
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    request.onloadend = () => {
      if (request.status >= 200 && request.status < 300) resolve(request.response);
      else reject(request.response?.error ? AetherError.fromBody(request.response.error) : interrupted());
    };
    signal.addEventListener('abort', () => request.abort());
    request.send(file);
  });
}

function interrupted(): AetherError {
  return new AetherError('unavailable', 'The upload was interrupted.', {
    remedy: 'Check your connection, then try again.',
  });
}
