title: pydantic-graph
distribution: pydantic-graph
tracker: https://github.com/pydantic/pydantic-ai/issues
# anyio imports its backend on first use.
preload: [pydantic_graph, anyio._backends._asyncio]
env:
  LOGFIRE_SEND_TO_LOGFIRE: "false"
nodes: async

has: [state, fan-out, join, routes, route-from-start, route-to-many, route-beside-edge, cycles, goto, map,
      map-by-router, map-by-node, async-nodes, call, unvalidated, stream-nodes]
carried:
  reducers: >-
    pydantic-graph has reducers on joins, not on keys, so each generated step combines its update with the state
  subgraph: pydantic-graph has no subgraph node, so a generated step runs the other graph and passes the state in and out
lacks:
  sync-nodes: pydantic-graph awaits every step, so each must be async
  defer: pydantic-graph has no deferred node; a join waits for the branches of one fork
  retry: pydantic-graph has no retry policy
  cache: &no-cache pydantic-graph has no cache of steps
  cache-key: *no-cache
  cache-input: *no-cache
  limit: pydantic-graph has no step limit
  pause-before: &no-pause pydantic-graph has no pause that outlasts a call; a caller can only step through a run with `iter`
  pause-after: *no-pause
  pause-inside: *no-pause
  resume: *no-pause
  threads: &no-store pydantic-graph has no persistence, and so no threads
  inspect: *no-store
  edit: *no-store
  file-store: *no-store
  recover: *no-store
  rewind: *no-store
  durability-sync: *no-store
  durability-async: *no-store
  durability-exit: *no-store
  emit: &no-events a step of pydantic-graph streams to the next step, not to the caller
  stream-custom: *no-events
  stream-values: &only-tasks pydantic-graph's `iter` yields the tasks that are about to run, and nothing else
  stream-values-by-node: *only-tasks
  stream-updates: *only-tasks
  stream-messages: *only-tasks
  stream-modes: pydantic-graph has no stream modes
  tasks: &no-tasks pydantic-graph has no functional API
  task-retry: *no-tasks
  task-cache: *no-tasks
  task-pause: *no-tasks
  task-stream: *no-tasks
  task-threads: *no-tasks
models:
  openai:
    client: verify_claims_adapters.frameworks.pydantic_graph.models:connect_openai
    install: pydantic-ai-slim[openai]
    preload: [pydantic_ai, pydantic_ai.models.openai, pydantic_ai.providers.openai, openai.resources.chat]
docs:
  state: &steps https://pydantic.dev/docs/ai/graph/builder/steps/
  sync-nodes: *steps
  emit: *steps
  stream-custom: *steps
  reducers: &joins https://pydantic.dev/docs/ai/graph/builder/joins/
  join: *joins
  defer: *joins
  fan-out: &parallel https://pydantic.dev/docs/ai/graph/builder/parallel/
  map: *parallel
  routes: &decisions https://pydantic.dev/docs/ai/graph/builder/decisions/
  route-from-start: *decisions
  route-to-many: *decisions
  route-beside-edge: *decisions
  cycles: *decisions
  goto: *decisions
  pause-before: &builder https://pydantic.dev/docs/ai/graph/builder/
  pause-after: *builder
  pause-inside: *builder
  resume: *builder
  file-store: *builder
  stream-nodes: *builder
  stream-values: *builder
  stream-updates: *builder
