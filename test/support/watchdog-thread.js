// Ends its process if no test starts in time, and says where the main thread was.
import { writeSync } from 'node:fs';
import { Session } from 'node:inspector';
import { parentPort } from 'node:worker_threads';

function end(message) {
  writeSync(2, `${message}\n`);
  process.kill(process.pid, 'SIGKILL');
}

function giveUp(test) {
  const message = `Stuck in or after: ${test}`;
  const session = new Session();
  const urls = new Map();
  session.connectToMainThread();
  session.on('Debugger.scriptParsed', ({ params }) => urls.set(params.scriptId, params.url));
  session.on('Debugger.paused', ({ params }) => {
    const frames = params.callFrames.map(
      ({ functionName, location }) => `    at ${functionName} (${urls.get(location.scriptId)})`,
    );
    end([message, ...frames].join('\n'));
  });
  session.post('Debugger.enable');
  session.post('Debugger.pause');
  // A main thread that is idle, or waits for a child process, never pauses.
  setTimeout(end, 5000, message);
}

let timer;
parentPort.on('message', ({ test, limitMs }) => {
  clearTimeout(timer);
  timer = setTimeout(giveUp, limitMs, test);
});
