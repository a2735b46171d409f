// People and an agent at work on one document, and a record of what each was promised.
import * as Y from 'yjs';
import { SCHEMA_VERSION } from '../../src/common/documents/format.ts';
import { contentOf, toShared } from '../../src/common/documents/shared-tree.ts';
import { RoomClient } from '../../src/common/rooms/client.ts';
import { insertedText } from '../../src/common/rooms/outbox.ts';
import { Network } from '../rooms/faults.ts';
import { memoryOutbox } from '../rooms/typists.ts';
import { type Person, socketOf } from '../support/people.ts';
import { parse } from './drafts.ts';

/** Every word is written once, and can be told apart even where the spaces around it have gone. */
export const wordsIn = (text: string): string[] => text.match(/w\d+x/g) ?? [];

export class Simulation {
  readonly typed: string[] = [];
  readonly acknowledgedUpdates: Uint8Array[] = [];
  readonly acknowledgedWords = new Set<string>();
  /** Words that the agent saw and meant to remove, and was not refused. */
  readonly removedWords = new Set<string>();
  readonly tally: Record<string, number> = {};
  #words = 0;

  constructor(
    readonly id: string,
    readonly random: (bound: number) => number,
  ) {}

  count(what: string, times: number | boolean = 1) {
    this.tally[what] = (this.tally[what] ?? 0) + Number(times);
  }

  pick<Item>(items: Item[]) {
    return items[this.random(items.length)];
  }

  word() {
    return `w${this.#words++}x`;
  }

  block() {
    return this.pick([
      () => `${this.word()} 😀 **${this.word()}**`,
      () => `## ${this.word()}`,
      () => `- ${this.word()}\n- [ ] ${this.word()}`,
      () => `| ${this.word()} | b |\n|---|---|\n| ${this.word()} | d |`,
    ])();
  }
}

export class Typist {
  readonly network = new Network();
  client: RoomClient;
  readonly #outbox;

  constructor(
    readonly simulation: Simulation,
    readonly person: Person,
  ) {
    this.#outbox = memoryOutbox(({ update }) => {
      simulation.acknowledgedUpdates.push(update);
      for (const word of wordsIn(insertedText([update]))) simulation.acknowledgedWords.add(word);
      simulation.count('acknowledged');
    });
    this.client = this.#join();
  }

  get doc() {
    return this.client.getState().shared?.doc;
  }

  /** Between two words, anywhere in the text. */
  type() {
    if (!this.doc) return;
    const { simulation } = this;
    const text = simulation.pick([
      ...contentOf(this.doc).createTreeWalker((node) => node instanceof Y.XmlText),
    ]);
    if (!(text instanceof Y.XmlText)) return;
    const plain = text
      .toDelta()
      .map((run) => run.insert)
      .join('');
    const at = simulation.pick([0, ...[...plain.matchAll(/\dx/g)].map(({ index }) => index + 2)]);
    const word = simulation.word();
    simulation.typed.push(word);
    text.insert(at, ` ${word} `);
    simulation.count('typed offline', this.client.getState().connection === 'offline');
  }

  /** A new block has no id until the server gives it one. */
  paste() {
    if (!this.doc) return;
    const [root, markdown] = [contentOf(this.doc), this.simulation.block()];
    this.simulation.typed.push(...wordsIn(markdown));
    root.insert(this.simulation.random(root.length + 1), parse(markdown).map(toShared));
  }

  breakSchema() {
    if (this.client.getState().connection !== 'online') return;
    contentOf(this.doc).push([new Y.XmlElement('script')]);
    this.simulation.count('bad updates');
  }

  reload() {
    this.simulation.count('reloads with unsaved edits', !this.client.getState().saved);
    this.client.close();
    this.client = this.#join();
  }

  #join() {
    return new RoomClient({
      connect: () => this.network.carry(socketOf(this.person, `/rooms/${this.simulation.id}`)),
      schemaVersion: SCHEMA_VERSION,
      outbox: this.#outbox,
    });
  }
}

/** Reads, lets `meanwhile` pass, and then makes one or two operations on what it read. */
export async function actAsAgent(simulation: Simulation, { api }: Person, meanwhile: () => Promise<unknown>) {
  const { id } = simulation;
  let removing: string[] = [];
  try {
    const { items } = await api.blocks.list({ id, limit: 500 });
    await meanwhile();
    const taken = () => items.splice(simulation.random(items.length), 1)[0];
    const plans = Array.from({ length: 1 + simulation.random(2) }, () =>
      planOperation(simulation, taken(), simulation.pick(items)),
    );
    const operations = plans.map(({ operation }) => operation);
    removing = plans.flatMap(({ removes = [] }) => removes);
    await api.blocks.edit({ id, operations });
    for (const operation of operations) {
      simulation.count(operation.op);
      for (const word of wordsIn(operation.markdown ?? '')) simulation.acknowledgedWords.add(word);
    }
  } catch (error) {
    if (!['conflict', 'internal', 'unavailable'].includes(error.code)) throw error;
    // Without an answer, the operations may have been stored or not.
    if (error.code === 'conflict') removing = [];
    simulation.count('stale operations', error.code === 'conflict');
  }
  for (const word of removing) simulation.removedWords.add(word);
}

function planOperation(simulation: Simulation, { id, digest, markdown }, other) {
  const words = wordsIn(markdown);
  const replaced = simulation.pick(words);
  return simulation.pick<() => { operation; removes? }>([
    () => ({ operation: { op: 'insert', after: id, markdown: simulation.block() } }),
    () => ({ operation: { op: 'move', id, digest, before: other.id } }),
    () => ({ operation: { op: 'delete', id, digest }, removes: words }),
    () => ({
      operation: {
        op: 'replace',
        id,
        digest,
        markdown: replaced ? markdown.replace(replaced, simulation.word()) : simulation.word(),
      },
      removes: [replaced],
    }),
  ])();
}
