const deliveries = new Map<string, Promise<boolean>>();

/** Delivers a message once, however often a server that has crashed meanwhile asks. */
export async function deliverOnce(
  id: string,
  deliver: () => Promise<boolean>,
): Promise<{ delivered: boolean }> {
  if (!deliveries.has(id)) deliveries.set(id, deliver());
  return { delivered: (await deliveries.get(id)) === true };
}
