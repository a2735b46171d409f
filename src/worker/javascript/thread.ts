// A thread of the worker that runs one script in QuickJS, and is then thrown away with all its memory.
// It is a program of its own, so a worker that runs no script never loads the engine.
import { parentPort, workerData } from 'node:worker_threads';
import variant from '@jitl/quickjs-singlefile-mjs-release-sync';
import { newQuickJSWASMModuleFromVariant, newVariant, type QuickJSHandle } from 'quickjs-emscripten-core';
import { failureOf } from './failure.ts';
import { GUEST } from './guest.ts';
import type { FromThread, ThreadData, ToThread } from './messages.ts';

const PAGE_BYTES = 64 * 1024;
const FIRST_PAGES = 256;
const STACK_BYTES = 1024 ** 2;
const MAX_LOG_LENGTH = 20_000;

const { source, setup, memoryBytes }: ThreadData = workerData;

// The engine's own memory limit does not count what it allocates in WebAssembly. This one is hard.
const wasmMemory = new WebAssembly.Memory({
  initial: FIRST_PAGES,
  maximum: Math.floor(memoryBytes / PAGE_BYTES),
});
const engine = await newQuickJSWASMModuleFromVariant(newVariant(variant, { wasmMemory }));
const runtime = engine.newRuntime({ maxStackSizeBytes: STACK_BYTES });
const context = runtime.newContext();
let logRoom = MAX_LOG_LENGTH;

function post(message: FromThread): void {
  parentPort?.postMessage(message);
}

function log(json: string): void {
  if (logRoom < 0) return;
  const line = String(JSON.parse(json));
  const fits = line.length <= logRoom;
  post({ type: 'log', line: fits ? line : `${line.slice(0, logRoom)}\n… The rest is left out.` });
  logRoom -= line.length + 1;
}

/** The script's only way out. */
const send = context.newFunction('send', (typeHandle, jsonHandle) => {
  const [type, json] = [context.getString(typeHandle), context.getString(jsonHandle)];
  if (type === 'log') log(json);
  if (type === 'columns' || type === 'rows') post({ type, json });
});

function unwrapped(result: { error?: QuickJSHandle; value?: QuickJSHandle }): QuickJSHandle {
  if (result.error) throw context.dump(result.error);
  return result.value as QuickJSHandle;
}

const start = unwrapped(context.evalCode(GUEST, 'aether'));
const guest = unwrapped(
  context.callFunction(start, context.undefined, context.newString(JSON.stringify(setup)), send),
);

function addRows(table: number, json: string): void {
  const text = context.newString(json);
  unwrapped(context.callMethod(guest, 'addRows', [context.newNumber(table), text]));
  text.dispose();
}

function run(): void {
  const script = unwrapped(context.evalCode(`(async function () { 'use strict';\n${source}\n})`, 'cell'));
  const promise = unwrapped(context.callMethod(guest, 'run', [script]));
  runtime.executePendingJobs();
  const state = context.getPromiseState(promise);
  if (state.type === 'pending') throw 'The script waits for something that never happens.';
  if (state.type === 'rejected') unwrapped(state);
  post({ type: 'done' });
}

parentPort?.on('message', (message: ToThread) => {
  try {
    if (message.type === 'rows') addRows(message.table, message.json);
    else run();
  } catch (thrown) {
    const isFull = wasmMemory.buffer.byteLength > memoryBytes * 0.9;
    post({ type: 'failed', error: failureOf(thrown, source, { memoryBytes, isFull }).toJSON() });
    parentPort?.close();
  }
});
