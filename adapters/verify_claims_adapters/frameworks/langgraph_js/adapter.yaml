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

docs:
  state: https://docs.langchain.com/oss/javascript/langgraph/graph-api#state
  reducers: https://docs.langchain.com/oss/javascript/langgraph/graph-api#reducers
  fan-out: https://docs.langchain.com/oss/javascript/langgraph/graph-api-control-flow#create-branches
  join: &defer-node-execution https://docs.langchain.com/oss/javascript/langgraph/graph-api-control-flow#defer-node-execution
  defer: *defer-node-execution
  routes: https://docs.langchain.com/oss/javascript/langgraph/graph-api#conditional-edges
  route-from-start: https://docs.langchain.com/oss/javascript/langgraph/graph-api#conditional-entry-point
  route-beside-edge: https://docs.langchain.com/oss/javascript/langgraph/graph-api#edges
  cycles: https://docs.langchain.com/oss/javascript/langgraph/graph-api-control-flow#create-and-control-loops
  goto: https://docs.langchain.com/oss/javascript/langgraph/graph-api#command
  map: https://docs.langchain.com/oss/javascript/langgraph/graph-api#send
  subgraph: https://docs.langchain.com/oss/javascript/langgraph/use-subgraphs
  retry: https://docs.langchain.com/oss/javascript/langgraph/fault-tolerance#retries
  cache: https://docs.langchain.com/oss/javascript/langgraph/graph-api
  limit: https://docs.langchain.com/oss/javascript/langgraph/graph-api#recursion-limit
  pause-before: &interrupts https://docs.langchain.com/oss/javascript/langgraph/interrupts
  pause-after: *interrupts
  pause-inside: *interrupts
  resume: *interrupts
  sync-nodes: https://docs.langchain.com/oss/javascript/langgraph/graph-api#nodes
  unvalidated: https://docs.langchain.com/oss/javascript/langgraph/graph-api#compiling-your-graph
  tasks: &functional-api https://docs.langchain.com/oss/javascript/langgraph/functional-api
  task-retry: &use-functional-api https://docs.langchain.com/oss/javascript/langgraph/use-functional-api
  task-cache: *use-functional-api
  task-threads: *functional-api
  threads: https://docs.langchain.com/oss/javascript/langgraph/checkpointers#threads
  edit: https://docs.langchain.com/oss/javascript/langgraph/checkpointers
  file-store: https://docs.langchain.com/oss/javascript/langgraph/checkpointers#checkpointer-libraries
  rewind: https://docs.langchain.com/oss/javascript/langgraph/use-time-travel
  stream-values: &streaming https://docs.langchain.com/oss/javascript/langgraph/streaming
  stream-values-by-node: *streaming
  stream-updates: *streaming
  stream-custom: *streaming
  stream-nodes: *streaming
