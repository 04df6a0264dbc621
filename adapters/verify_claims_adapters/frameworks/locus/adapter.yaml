title: Locus
distribution: locus-sdk
tracker: https://github.com/oracle/locus/issues
preload: [locus.multiagent.graph, locus.multiagent.visualize, locus.observability.emit]
env:
  OTEL_SDK_DISABLED: "true"
nodes: async
# `result` holds what a node returned in place of an update, such as its Sends with their random ids.
bookkeeping: (?s)_node_.*|result|__resume_node__|send_[0-9a-f]{8}
control-flow: InterruptException

has: [state, reducers, fan-out, defer, routes, route-from-start, route-to-many, route-beside-edge, cycles, goto,
      map, map-by-router, map-by-node, subgraph, retry, cache, limit, pause-before, pause-after, pause-inside,
      emit, sync-nodes, async-nodes, call, unvalidated, tasks, task-retry, task-cache, threads, resume,
      stream-values, stream-values-by-node, stream-updates, stream-custom, stream-nodes, stream-modes,
      own-graph, file-store]
since:
  inspect: 3.0.0
  edit: 3.0.0
  rewind: 3.0.0
lacks:
  stream-messages: a Locus graph does not stream the messages of its model
  join: Locus has no edge that waits for several nodes; `add_edge` takes one source
  cache-key: Locus's `CachePolicy` takes no key; it caches on the whole state
  cache-input: a Locus node has no input schema of its own
  task-pause: Locus's functional API has no checkpointer to pause with
  task-threads: Locus's functional API has no checkpointer to keep a thread in
  task-stream: Locus's functional API does not stream
  recover: Locus resumes only from a pause, not from the checkpoint of a step
  durability-sync: Locus has no durability modes
  durability-async: Locus has no durability modes
  durability-exit: Locus has no durability modes
needs:
  own-graph: {preload: [locus.tools.decorator, locus.memory.store, openai.resources.chat, httpx, httpx2]}
  file-store: {preload: locus.memory.backends.file}
  resume: {preload: locus.memory.backends.memory}
  tasks: {preload: locus.multiagent.functional}

models:
  openai:
    client: verify_claims_adapters.frameworks.locus.models:connect_openai
    install: locus-sdk[openai]
    preload: [locus.models.registry, openai.resources.chat]
  oci:
    client: verify_claims_adapters.frameworks.locus.models:connect_oci
    install: locus-sdk[oci]
    preload: [locus.models.registry, openai.resources.chat, oci.auth.signers]

docs:
  state: &graph https://locusagents.ai/concepts/multi-agent/graph/
  goto: &multi-agent https://locusagents.ai/concepts/multi-agent/
  map: *multi-agent
  map-by-router: *graph
  limit: *multi-agent
  pause-inside: *multi-agent
  tasks: https://locusagents.ai/concepts/multi-agent/functional/
  file-store: https://locusagents.ai/concepts/checkpointers/
  stream-values: &graph-streaming https://locusagents.ai/concepts/graph-streaming/
  stream-values-by-node: *graph-streaming
  stream-updates: *graph-streaming
  stream-custom: *graph-streaming
  stream-nodes: *graph-streaming
