import { AetherError } from '../../common/errors.ts';
import { isWithin, nameOf, pathAt } from '../../common/files/paths.ts';
import { taken } from '../../common/files/refusals.ts';
import { fileOperations } from '../../common/operations/files.ts';
import { type Handler, implement, offsetOf } from '../platform/index.ts';
import { readBatch } from './batch.ts';
import type { IncomingFile, Written } from './place.ts';
import { needOf, openPlace, type Parts, refuseGitFolder } from './places.ts';

const { files } = fileOperations;

export function readingHandlers(parts: Parts): Handler[] {
  return [
    implement(files.list, {
      effect: 'read',
      needs: (input) => needOf('read', input),
      async run(call) {
        const { path, limit } = call.input;
        const skip = offsetOf(call.input);
        const { entries, more } = await (await openPlace(parts, call, 'read')).list(path, { skip, limit });
        return { items: entries, nextCursor: more ? String(skip + limit) : null };
      },
    }),

    implement(files.get, {
      effect: 'read',
      needs: (input) => needOf('read', input),
      run: async (call) => (await openPlace(parts, call, 'read')).stat(call.input.path),
    }),

    implement(files.download, {
      effect: 'read',
      needs: (input) => needOf('read', input),
      async run(call) {
        const { path } = call.input;
        const { size, revision, body } = await (await openPlace(parts, call, 'read')).read(path);
        const headers = {
          etag: `"${revision}"`,
          'content-length': String(size),
        };
        return { body, headers, contentType: 'application/octet-stream', filename: nameOf(path) };
      },
    }),
  ];
}

export function uploadHandlers(parts: Parts): Handler[] {
  return [
    implement(files.upload, {
      effect: 'write',
      needs: (input) => needOf('write', input),
      async run(call) {
        const { path, revision, overwrite } = call.input;
        const replaces = revision ? { revision } : overwrite ? 'anything' : 'nothing';
        const place = await openPlace(parts, call, 'write');
        const { commit, results } = await place.write([{ path, replaces, bytes: call.upload }]);
        const result = results[0] as Written['results'][number];
        if (result.outcome === 'refused') throw AetherError.fromBody(result.error);
        if (result.outcome === 'kept') throw taken(path);
        return { path, revision: result.revision, commit };
      },
    }),

    implement(files.uploadMany, {
      effect: 'write',
      needs: (input) => needOf('write', input),
      async run(call) {
        async function* incoming(): AsyncGenerator<IncomingFile> {
          for await (const file of readBatch(call.upload)) {
            refuseGitFolder(call.input, file.path);
            yield { ...file, replaces: call.input.overwrite ? 'anything' : 'nothing' };
          }
        }
        const { commit, results } = await (await openPlace(parts, call, 'write')).write(incoming());
        call.audit({ files: results.length });
        const items = results.map((result) => ({
          path: result.path,
          outcome: result.outcome,
          reason: result.outcome === 'refused' ? result.error.message : undefined,
        }));
        return { commit, items };
      },
    }),
  ];
}

export function arrangingHandlers(parts: Parts): Handler[] {
  return [
    implement(files.createFolder, {
      effect: 'write',
      needs: (input) => needOf('write', input),
      run: async (call) => (await openPlace(parts, call, 'write')).createFolder(call.input.path),
    }),

    implement(files.move, {
      effect: 'write',
      needs: (input) => needOf('write', input),
      async run(call) {
        const { path, overwrite = false } = call.input;
        const to = pathAt(call.input.to, nameOf(path));
        if (isWithin(to, path))
          throw new AetherError('invalid_input', `${path} cannot be moved into itself.`);
        const place = await openPlace(parts, { ...call, input: { ...call.input, to } }, 'write');
        return place.move(path, to, overwrite);
      },
    }),

    implement(files.delete, {
      effect: 'destroy',
      needs: (input) => needOf('write', input),
      async run(call) {
        const { path, recursive = false } = call.input;
        return (await openPlace(parts, call, 'write')).remove(path, recursive);
      },
    }),
  ];
}
