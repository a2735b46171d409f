import type { Channel, Platform } from '../../platform/index.ts';
import { topicOfResource } from './resources.ts';

/** Tells a browser when to fetch a resource again: it has been touched, or what the member may do has changed. */
export function watchChannel({ bus }: Platform): Channel {
  return {
    path: '/resources/{id}',
    type: 'resource',
    maxFrameBytes: 128,
    open(connection) {
      let told: string | undefined;

      function tellIfChanged(): void {
        const { version, actions } = connection.standing;
        const frame = JSON.stringify({ version, actions });
        if (frame !== told) connection.send(frame);
        told = frame;
      }

      const unsubscribe = bus.subscribe(
        topicOfResource(connection.resourceId),
        () => void connection.recheck(),
      );
      tellIfChanged();
      return { recheck: tellIfChanged, closed: unsubscribe };
    },
  };
}
