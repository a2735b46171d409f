// What Aether's users and roles are called in ClickHouse. These names are stored there.
import { digestOf } from '../platform/index.ts';

export function prefixOf(warehouseId: string): string {
  return `aether_${digestOf(warehouseId).slice(0, 12)}_`;
}

export function userName(warehouseId: string, userId: string): string {
  return `${prefixOf(warehouseId)}u_${digestOf(userId).slice(0, 16)}`;
}

export function roleName(warehouseId: string, group: { id: string; source: string }): string {
  const own = group.source === 'system' ? 'everyone' : `g_${digestOf(group.id).slice(0, 16)}`;
  return prefixOf(warehouseId) + own;
}
