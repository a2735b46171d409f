import type { Socket } from 'node:net';
import { AetherError, messageOf } from '../common/errors.ts';
import type { ConduitRequest } from '../common/supervisor/conduit-protocol.ts';
import type { FileRequests } from '../common/supervisor/files.ts';
import { bytesFrame, jsonFrame, readFrames } from '../common/supervisor/frames.ts';
import type { Answers, Reply, Request } from '../common/supervisor/protocol.ts';
import type { Refusal } from '../common/supervisor/refusal.ts';
import { noteRequest, takeActivity } from './activity.ts';
import { sendEvents } from './agents/journal.ts';
import { SupervisedAgent } from './agents/supervised.ts';
import { serveConduit } from './conduits/serving.ts';
import { answerOnFiles, isOnFiles } from './files/requests.ts';
import { checkOut, offerBranch } from './git/checkout.ts';
import { commitCheckout, sendPack } from './git/commit.ts';
import { sendDiff } from './git/diff.ts';
import type { Send } from './git/git.ts';
import { watchChanges } from './git/watch.ts';
import { exchangeCalls, offerHelper } from './helper-calls.ts';
import { ranOutOfMemory } from './memory.ts';
import { deliverOnce } from './messages.ts';
import { pauseAgent, resumeAgent } from './processes.ts';
import { recycle, setUp } from './set-up.ts';
import { HAS_CHECKOUT } from './terminal/environment.ts';
import { saveImage } from './terminal/images.ts';
import { readOutcome } from './terminal/outcome.ts';
import { plainText, readRecording } from './terminal/recording.ts';
import { Shells } from './terminal/shells.ts';
import { loadXterm } from './terminal/xterm.ts';

/** Above the largest image, in base64. */
const MAX_REQUEST_BYTES = 32 * 1024 * 1024;
const MAX_MESSAGE_LENGTH = 2000;

const shells = new Shells();
let agent: SupervisedAgent | undefined;
let onStart: (started: SupervisedAgent) => void;
/** A viewer may arrive a moment before the agent starts. */
const started = new Promise<SupervisedAgent>((resolve) => {
  onStart = resolve;
});

export async function serve(socket: Socket): Promise<void> {
  // The server may be killed at any moment, which ends this connection and nothing else.
  socket.on('error', () => socket.destroy());
  const frames = readFrames(socket, MAX_REQUEST_BYTES);
  const send: Send = (bytes) =>
    new Promise((resolve, reject) => {
      socket.write(bytesFrame(bytes), (error) => (error ? reject(error) : resolve()));
    });

  let reply: Reply;
  try {
    const { value: first } = await frames.next();
    if (first?.kind !== 'json') throw new Error('A connection starts with a request.');
    const request = first.value as Request | ConduitRequest;
    noteRequest(request.type, socket);
    if (request.type === 'exec' || request.type === 'connect' || request.type === 'sftp') {
      const ending = await serveConduit(request, socket, frames, shells.env);
      // The server hangs up. Closing on input that is still unread could cost it the last output.
      return void socket.write(jsonFrame({ type: 'done', answer: ending }));
    }
    if (request.type === 'attach') {
      const program = request.shell === undefined ? (await started).terminal : shells.get(request.shell);
      if (!program) throw new Error('There is no such shell.');
      return await program.viewers.attach(request.viewer, socket, frames);
    }
    if (request.type === 'watch') {
      const closed = new AbortController();
      // Nothing more is sent, so the next read ends when the connection does.
      void Promise.allSettled([frames.next()]).then(() => closed.abort());
      await started;
      await watchChanges(request, send, closed.signal);
      return void socket.destroy();
    }
    const answering = isOnFiles(request) ? answerOnFiles(request, send, frames) : answer(request, send);
    reply = { type: 'done', answer: await answering };
  } catch (error) {
    const refusal = error instanceof AetherError ? (error.toJSON() as Refusal) : undefined;
    reply = { type: 'failed', message: messageOf(error).slice(0, MAX_MESSAGE_LENGTH), refusal };
  }
  socket.end(jsonFrame(reply), () => socket.destroy());
}

async function answer(
  request: Exclude<Request, { type: keyof FileRequests | 'attach' | 'watch' }>,
  send: Send,
): Promise<Answers[keyof Answers]> {
  switch (request.type) {
    case 'checkout':
      setImmediate(loadXterm);
      return checkOut(request);
    case 'offer':
      await offerBranch(request);
      return null;
    case 'recycle':
      return recycle();
    case 'setup':
      return setUp(request);
    case 'start':
      if (!agent) offerHelper();
      agent ??= new SupervisedAgent(request);
      shells.env = request.env;
      onStart(agent);
      return null;
    case 'wait':
      return { exitCode: await (await started).terminal.exited };
    case 'pause':
      pauseAgent();
      return null;
    case 'resume':
      resumeAgent();
      return null;
    case 'activity':
      return takeActivity();
    case 'memory':
      return { ranOut: ranOutOfMemory() };
    case 'stop':
      resumeAgent();
      await agent?.terminal.stop(request.graceMs);
      return null;
    case 'message':
      return deliverOnce(request.id, async () => (await started).message(request));
    case 'events':
      return sendEvents(request, send);
    case 'calls':
      return exchangeCalls(request);
    case 'permit':
      return (await started).permit(request);
    case 'interrupt':
      await agent?.interrupt();
      return null;
    case 'diff':
      // A supervisor that is only there to commit must have the index to itself.
      await started;
      return sendDiff(request, send);
    case 'commit':
      return commitCheckout(request);
    case 'pack':
      await sendPack(request, send);
      return null;
    case 'recording':
      await send(Buffer.from(request.format === 'text' ? plainText(readRecording()) : readRecording()));
      return null;
    case 'shells':
      return shells.numbers();
    case 'openShell':
      if (HAS_CHECKOUT) await started;
      return shells.open(request.typed);
    case 'closeShell':
      return shells.close(request.shell);
    case 'image':
      return saveImage(request);
    case 'survey':
    case 'install':
    case 'copyInstallation':
    case 'readLogin':
    case 'renewLogin':
    case 'borrowedLogin':
    case 'borrowLogin':
      return (await import('./agent-setup/requests.ts')).answerAgentSetup(request, send);
    case 'outcome':
      return readOutcome(request);
  }
}
