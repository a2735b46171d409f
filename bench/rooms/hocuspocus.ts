// Hocuspocus with its default settings, which store nothing, on the port that is given.
import { Server } from '@hocuspocus/server';

await new Server({ address: '127.0.0.1', port: Number(process.argv[2]), quiet: true }).listen();
console.log('listening');
