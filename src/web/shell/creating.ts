import { useNavigate } from '@tanstack/react-router';
import { useAction } from '../api/index.ts';
import type { Creator } from './feature.ts';
import { hrefOf } from './resource-types.tsx';

/** Makes something in a folder, and opens it. */
export function useCreate(folderId: string): (creator: Creator) => void {
  const navigate = useNavigate();
  return useAction((creator: Creator) => creator.create(folderId), {
    onSuccess: (made) => made && navigate({ to: hrefOf(made) }),
  }).mutate;
}
