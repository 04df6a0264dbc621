title: LangGraph
distribution: langgraph
tracker: https://github.com/langchain-ai/langgraph/issues
app-file: langgraph.json
preload: [langgraph.graph, langgraph.checkpoint.memory, langchain_core.tracers.context, langchain_core.tracers.stdout,
          langchain_core.runnables.graph_mermaid]
env:
  LANGSMITH_TRACING: "false"
  LANGCHAIN_TRACING_V2: "false"
bookkeeping: __interrupt__
control-flow: [GraphBubbleUp, GraphInterrupt]  # early releases of 0.2 have no common base class

has: [tasks, task-retry, task-pause, task-stream, task-threads,
      state, reducers, fan-out, join, routes, route-from-start, route-to-many, route-beside-edge, cycles, goto,
      map, map-by-router, map-by-node, subgraph, retry, limit, pause-before, pause-after, pause-inside, emit,
      sync-nodes, async-nodes, call, unvalidated, threads, resume, inspect, edit, stream-values,
      stream-values-by-node, stream-updates, stream-custom, stream-nodes, stream-modes,
      stream-messages, file-store, recover, rewind]
since:
  own-graph: 0.2.47  # the first release with `interrupt` and `Command(resume=...)`
  defer: 0.4.4
  cache: 0.4.4
  cache-key: 0.4.4
  cache-input: 0.6.0
  task-cache: 0.4.4
  durability-sync: 0.6.0
  durability-async: 0.6.0
  durability-exit: 0.6.0
needs:
  own-graph: {preload: [langgraph.prebuilt, langchain_openai, openai.resources.chat, httpx, httpx2]}
  file-store: {install: langgraph-checkpoint-sqlite, preload: langgraph.checkpoint.sqlite}
  postgres: {install: [langgraph-checkpoint-postgres, "psycopg[binary]"], preload: langgraph.checkpoint.postgres}
  tasks: {preload: langgraph.func}
  cache: {preload: langgraph.cache.memory}

docs:
  state: https://docs.langchain.com/oss/python/langgraph/graph-api#state
  reducers: https://docs.langchain.com/oss/python/langgraph/graph-api#reducers
  fan-out: https://docs.langchain.com/oss/python/langgraph/graph-api-control-flow#create-branches
  join: &defer-node-execution https://docs.langchain.com/oss/python/langgraph/graph-api-control-flow#defer-node-execution
  defer: *defer-node-execution
  routes: https://docs.langchain.com/oss/python/langgraph/graph-api#conditional-edges
  route-from-start: https://docs.langchain.com/oss/python/langgraph/graph-api#conditional-entry-point
  route-beside-edge: https://docs.langchain.com/oss/python/langgraph/graph-api#edges
  cycles: https://docs.langchain.com/oss/python/langgraph/graph-api-control-flow#create-and-control-loops
  goto: https://docs.langchain.com/oss/python/langgraph/graph-api#command
  map: https://docs.langchain.com/oss/python/langgraph/graph-api#send
  subgraph: https://docs.langchain.com/oss/python/langgraph/use-subgraphs
  retry: https://docs.langchain.com/oss/python/langgraph/fault-tolerance#retries
  cache: https://docs.langchain.com/oss/python/langgraph/graph-api
  limit: https://docs.langchain.com/oss/python/langgraph/graph-api#recursion-limit
  pause-before: &interrupts https://docs.langchain.com/oss/python/langgraph/interrupts
  pause-after: *interrupts
  pause-inside: *interrupts
  resume: *interrupts
  sync-nodes: https://docs.langchain.com/oss/python/langgraph/graph-api#nodes
  unvalidated: https://docs.langchain.com/oss/python/langgraph/graph-api#compiling-your-graph
  tasks: &functional-api https://docs.langchain.com/oss/python/langgraph/functional-api
  task-retry: &use-functional-api https://docs.langchain.com/oss/python/langgraph/use-functional-api
  task-cache: *use-functional-api
  task-threads: *functional-api
  threads: https://docs.langchain.com/oss/python/langgraph/checkpointers#threads
  edit: https://docs.langchain.com/oss/python/langgraph/checkpointers
  file-store: https://docs.langchain.com/oss/python/langgraph/checkpointers#checkpointer-libraries
  rewind: https://docs.langchain.com/oss/python/langgraph/use-time-travel
  stream-values: &streaming https://docs.langchain.com/oss/python/langgraph/streaming
  stream-values-by-node: *streaming
  stream-updates: *streaming
  stream-custom: *streaming
  stream-nodes: *streaming
