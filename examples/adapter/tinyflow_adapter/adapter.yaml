title: Tinyflow
distribution: verify-claims-example-tinyflow
preload: tinyflow
bookkeeping: _last

has: [state, routes, cycles, retry, limit, sync-nodes, call]
carried:
  reducers: Tinyflow overwrites keys, so each generated step combines its update with the state
lacks:
  fan-out: Tinyflow runs one step at a time
  async-nodes: Tinyflow has no event loop
lacks-the-rest: Tinyflow has only steps, routers, retries and a step limit
