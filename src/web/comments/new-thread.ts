import type { CharacterRange } from '../../common/operations/comments.ts';
import { useKept } from './kept.ts';
import { useThreadPlace } from './place.ts';

/** What a thread that is still being written is on. */
export interface NewThread {
  quote: string;
  ranges: CharacterRange[];
  cellId: string | null;
}

/** Starting on another passage keeps what has been typed. */
export function useNewThread(resourceId: string): {
  begun: NewThread | null;
  begin(on: NewThread): void;
  end(): void;
} {
  const [begun, keeper] = useKept<NewThread>(`passage:${resourceId}`);
  const { show } = useThreadPlace();
  function begin(on: NewThread): void {
    keeper.set(on);
    show();
  }
  return { begun, begin, end: () => keeper.set(null) };
}
