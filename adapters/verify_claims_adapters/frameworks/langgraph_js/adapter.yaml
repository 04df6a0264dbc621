title: LangGraph.js
distribution: "@langchain/langgraph"
runtime: node
tracker: https://github.com/langchain-ai/langgraphjs/issues
preload: "@langchain/langgraph"
env:
  LANGSMITH_TRACING: "false"
  LANGCHAIN_TRACING_V2: "false"
nodes: async
bookkeeping: __interrupt__
control-flow: [GraphBubbleUp, GraphInterrupt]

has: [state, reducers, fan-out, join, routes, route-from-start, route-to-many, route-beside-edge, cycles, goto,
      map, map-by-router, map-by-node, subgraph, retry, limit, pause-before, pause-after, pause-inside, emit,
      sync-nodes, async-nodes, call, unvalidated, threads, resume, inspect, edit, stream-values,
      stream-values-by-node, stream-updates, stream-custom, stream-nodes, stream-modes, tasks, task-retry,
      task-pause, task-stream, task-threads, stream-messages, file-store, recover, rewind]
since:
  defer: 0.3.0
  cache: 0.3.0
  cache-key: 0.3.0
  cache-input: 0.3.0
  task-cache: 0.3.0
  durability-sync: 0.4.0
  durability-async: 0.4.0
  durability-exit: 0.4.0
needs:
  file-store:
    install: "@langchain/langgraph-checkpoint-sqlite"
    preload: "@langchain/langgraph-checkpoint-sqlite"
