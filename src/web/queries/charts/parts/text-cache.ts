// ECharts keeps the widths of texts in a plain object, by text. A label that reads `__proto__` or `constructor`
// would find a built-in object there and write to it, which breaks the whole page. So every key gets a prefix.
import Cache from 'zrender/lib/core/LRU.js';

const { get, put } = Cache.prototype;

Cache.prototype.get = function (key): unknown {
  return get.call(this, `:${key}`);
};

Cache.prototype.put = function (key, value): unknown {
  return put.call(this, `:${key}`, value);
};
