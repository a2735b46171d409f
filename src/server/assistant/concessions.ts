// A chat sends its past again at every step, so one thing in it that a provider refuses would end it for good.
import type { Refusal } from '../models/index.ts';
import type { History } from './history.ts';

/** What a turn leaves out of its prompts, since the provider has refused it. */
export class Concessions {
  /** Only the images of later messages are shown. */
  imagesAfter = 0;
  sendsReasoning = true;
  /** The provider has found the prompt too long, whatever the estimate says. */
  isOverfull = false;

  /** False if there is nothing left to give up. */
  make(refusal: Refusal, { entries }: History): boolean {
    if (refusal === 'length') {
      this.isOverfull = !this.isOverfull && entries.length > 1;
      return this.isOverfull;
    }
    if (refusal === 'reasoning') {
      const wasSent = this.sendsReasoning;
      this.sendsReasoning = false;
      return wasSent && entries.some((entry) => 'reply' in entry);
    }
    const shown = entries.filter(
      (entry) => 'message' in entry && entry.message.images.length > 0 && entry.seq > this.imagesAfter,
    );
    // The latest get a try of their own.
    this.imagesAfter = (shown.at(-2) ?? shown.at(-1))?.seq ?? this.imagesAfter;
    return shown.length > 0;
  }
}
