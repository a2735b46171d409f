import type { FileRequests } from '../../common/supervisor/files.ts';
import type { Frame } from '../../common/supervisor/frames.ts';
import { INSIDE } from '../../common/supervisor/layout.ts';
import type { Answers, Request } from '../../common/supervisor/protocol.ts';
import type { Send } from '../git/git.ts';
import { createFolder, moveFile, removeFile } from './arranging.ts';
import { listFiles, sendFile, statFile } from './reading.ts';
import { writeFiles } from './writing.ts';

type FileRequest = Extract<Request, { type: keyof FileRequests }>;

export function isOnFiles(request: Request): request is FileRequest {
  return 'root' in request;
}

export function answerOnFiles(
  request: FileRequest,
  send: Send,
  frames: AsyncIterator<Frame>,
): Promise<Answers[keyof FileRequests]> {
  const root = INSIDE[request.root];
  switch (request.type) {
    case 'listFiles':
      return listFiles(root, request);
    case 'statFile':
      return statFile(root, request);
    case 'readFile':
      return sendFile(root, request, send);
    case 'writeFiles':
      return writeFiles(root, frames);
    case 'createFolder':
      return createFolder(root, request);
    case 'moveFile':
      return moveFile(root, request);
    case 'removeFile':
      return removeFile(root, request);
  }
}
