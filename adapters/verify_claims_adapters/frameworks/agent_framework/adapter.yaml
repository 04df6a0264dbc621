title: Microsoft Agent Framework
distribution: agent-framework-core
tracker: https://github.com/microsoft/agent-framework/issues
# The package imports its parts on first use.
preload:
  - concurrent.futures.thread
  - agent_framework._workflows._workflow_builder
  - agent_framework._workflows._function_executor
  - agent_framework._workflows._workflow_executor
  - agent_framework._workflows._checkpoint_encoding
  - agent_framework._workflows._viz
env:
  ENABLE_INSTRUMENTATION: "false"
  AGENT_FRAMEWORK_USER_AGENT_DISABLED: "true"
nodes: async

has: [state, fan-out, join, routes, route-to-many, route-beside-edge, cycles, goto, map-by-node,
      limit, pause-inside, emit, async-nodes, call, unvalidated, tasks, task-pause, task-stream,
      task-threads, threads, resume, inspect, file-store, recover, rewind, stream-custom, stream-nodes,
      stream-messages]
carried:
  reducers: Agent Framework's state has no reducers, so the generated code merges each update itself.
  route-from-start: A workflow has one start executor, so a generated one stores the input and routes from there.
  map: Agent Framework cannot wait for a varying number of messages, so the generated code counts the items.
  subgraph: A sub-workflow shares no state with its parent, so the generated code passes it in and out.
  sync-nodes: A synchronous executor cannot send a message, so a generated async one runs the body in a thread.
  stream-values: Agent Framework's events do not hold the state, so the generated code yields it.
  stream-values-by-node: Agent Framework's events do not hold the state, so the generated code yields it.
  stream-updates: Agent Framework's events do not hold a graph's state changes, so the generated code emits them.
idiomatic: [subgraph, stream-updates]
lacks:
  defer: Agent Framework has no executor that waits until nothing else is pending
  map-by-router: Agent Framework's edges choose among targets, and cannot make a message for each item
  retry: Agent Framework has no retry policy for an executor
  cache: &no-cache Agent Framework has no cache for an executor
  cache-key: *no-cache
  cache-input: *no-cache
  pause-before: Agent Framework has no breakpoints; it pauses only when an executor requests input
  pause-after: Agent Framework has no breakpoints; it pauses only when an executor requests input
  task-retry: Agent Framework's `@step` has no retry policy
  task-cache: Agent Framework keeps a step's result only to resume the same run
  edit: Agent Framework has no call that changes a saved state
  stream-modes: Agent Framework has one stream of events, and no modes
  durability-sync: Agent Framework has no durability modes
  durability-async: Agent Framework has no durability modes
  durability-exit: Agent Framework has no durability modes
needs:
  tasks: {preload: agent_framework._workflows._functional}
models:
  openai:
    client: verify_claims_adapters.frameworks.agent_framework.models:connect_openai
    install: agent-framework-openai
    preload: [agent_framework_openai, openai.resources.chat]
docs:
  state: &state https://learn.microsoft.com/en-us/agent-framework/concepts/workflows/state
  reducers: *state
  threads: *state
  fan-out: &edges https://learn.microsoft.com/en-us/agent-framework/concepts/workflows/edges
  join: *edges
  routes: *edges
  route-from-start: *edges
  route-to-many: *edges
  route-beside-edge: *edges
  map: *edges
  goto: &executors https://learn.microsoft.com/en-us/agent-framework/concepts/workflows/executors
  sync-nodes: *executors
  async-nodes: *executors
  cycles: &execution https://learn.microsoft.com/en-us/agent-framework/concepts/workflows/builder-and-execution
  limit: *execution
  unvalidated: *execution
  subgraph: https://learn.microsoft.com/en-us/agent-framework/concepts/workflows/advanced/sub-workflows
  pause-inside: &input https://learn.microsoft.com/en-us/agent-framework/workflows/human-in-the-loop
  pause-before: *input
  pause-after: *input
  resume: *input
  file-store: &checkpoints https://learn.microsoft.com/en-us/agent-framework/workflows/checkpoints
  recover: *checkpoints
  rewind: *checkpoints
  stream-custom: &events https://learn.microsoft.com/en-us/agent-framework/concepts/workflows/events
  stream-nodes: *events
  stream-updates: *events
  stream-values: *events
  stream-values-by-node: *events
  tasks: &functional https://learn.microsoft.com/en-us/agent-framework/concepts/workflows/functional
  task-pause: *functional
  task-threads: *functional
