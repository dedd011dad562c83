// Runs in pages and workers. Request interception never sees socket traffic,
// so each message waits here until the guard has judged it.

function guardSockets() {
  /** @type {((message: string) => void) | undefined} */
  let binding;
  const apply = Reflect.apply;
  const stringify = JSON.stringify;
  /** @type {Map<number, (passes: boolean) => void>} */
  const undecided = new Map();
  let asked = 0;

  Object.defineProperty(globalThis, "__peruseVerdict", {
    value: (/** @type {number} */ id, /** @type {boolean} */ passes) => {
      undecided.get(id)?.(passes);
      undecided.delete(id);
    },
  });

  /**
   * @param {string} url
   * @param {string} protocol
   * @param {unknown} data
   * @returns {Promise<boolean>}
   */
  function ask(url, protocol, data) {
    const longest = 65536; // a longer message is no heartbeat or query
    const text = typeof data === "string" && data.length <= longest ? data : null;
    binding ??= Reflect.get(globalThis, "__peruseAsk");
    return new Promise((resolve) => {
      undecided.set(++asked, resolve);
      binding?.(stringify({ id: asked, url, protocol, text }));
    });
  }

  /**
   * The page may reuse its buffer as soon as send() returns.
   * @param {unknown} data
   */
  function copyOf(data) {
    if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength).slice();
    return data instanceof ArrayBuffer ? data.slice(0) : data;
  }

  /** @type {WeakMap<object, Promise<unknown>>} */
  const queues = new WeakMap();
  /** @param {object} prototype of WebSocket or RTCDataChannel */
  function gate(prototype) {
    intercept(prototype, "send", (send, self, args) => {
      const socket = /** @type {WebSocket | RTCDataChannel} */ (self);
      const isOpen = () => socket.readyState === 1 || socket.readyState === "open";
      if (!isOpen()) return apply(send, socket, args);
      const data = copyOf(args[0]);
      const verdict = ask("url" in socket ? socket.url : "webrtc://peer/", socket.protocol, data);
      const sent = Promise.all([verdict, queues.get(socket)]).then(([passes]) => {
        if (passes && isOpen()) apply(send, socket, [data]);
        if (queues.get(socket) === sent) queues.delete(socket);
      });
      queues.set(socket, sent);
    });
    intercept(prototype, "close", (close, socket, args) => {
      const queue = queues.get(/** @type {object} */ (socket));
      return queue ? void queue.then(() => apply(close, socket, args)) : apply(close, socket, args);
    });
  }
  if (globalThis.WebSocket) gate(WebSocket.prototype);
  if (globalThis.RTCDataChannel) gate(RTCDataChannel.prototype);

  /**
   * @param {WritableStream} stream
   * @param {string} url
   */
  function gated(stream, url) {
    const writer = stream.getWriter();
    return new WritableStream({
      write: async (data) => (await ask(url, "", data)) ? writer.write(data) : undefined,
      close: () => writer.close(),
      abort: (reason) => writer.abort(reason),
    });
  }

  /**
   * @param {object} holder
   * @param {string} url
   */
  function withGatedWritable(holder, url) {
    return Object.defineProperty(holder, "writable", { value: gated(Reflect.get(holder, "writable"), url) });
  }

  /**
   * @param {string} name
   * @param {(made: object, url: string) => void} adapt
   */
  function adaptInstances(name, adapt) {
    if (!(name in globalThis)) return;
    Reflect.set(globalThis, name, new Proxy(Reflect.get(globalThis, name), {
      construct(original, args, target) {
        const made = Reflect.construct(original, args, target);
        adapt(made, new URL(args[0], location.href).href);
        return made;
      },
    }));
  }
  adaptInstances("WebSocketStream", (socket, url) => {
    /** @type {Promise<object>} */
    const opening = Reflect.get(socket, "opened");
    const opened = opening.then((streams) => withGatedWritable(streams, url));
    opened.catch(() => {}); // the built-in promise counts as handled too
    Object.defineProperty(socket, "opened", { value: opened });
  });
  adaptInstances("WebTransport", (transport, url) => {
    withGatedWritable(Reflect.get(transport, "datagrams"), url);
    intercept(transport, "createUnidirectionalStream", async (create, self, args) => gated(await apply(create, self, args), url));
    intercept(transport, "createBidirectionalStream", async (create, self, args) => withGatedWritable(await apply(create, self, args), url));
  });

  // A deferred request would leave when the browser closes, past the guard.
  if ("fetchLater" in globalThis) {
    const send = fetch;
    intercept(globalThis, "fetchLater", (_, __, [input, options]) => {
      apply(send, globalThis, [input, options]).catch(() => {});
      return { activated: true };
    });
  }
}
