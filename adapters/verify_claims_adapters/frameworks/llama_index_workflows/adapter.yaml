title: LlamaIndex Workflows
distribution: llama-index-workflows
tracker: https://github.com/run-llama/workflows-py/issues
preload: [workflows, workflows.plugins.basic, workflows.representation.validate, workflows.retry_policy,
          workflows.runtime.verbose]
nodes: async
control-flow: WaitingForEvent

has: [state, fan-out, join, routes, route-from-start, route-to-many, route-beside-edge, cycles, goto, map,
      map-by-node, retry, pause-inside, emit, async-nodes, call, unvalidated, threads, resume, inspect, edit,
      recover, rewind, stream-custom, stream-nodes]
carried:
  reducers: LlamaIndex Workflows has no reducers, so each generated step combines its update with the state
  subgraph: >-
    LlamaIndex Workflows has no subgraph node, so a generated step runs the other workflow and passes the state in
    and out
  pause-before: LlamaIndex Workflows has no breakpoints, so the generated step waits for an event before its work
  pause-after: LlamaIndex Workflows has no breakpoints, so a generated step waits for an event after the node
  file-store: >-
    LlamaIndex Workflows leaves the store to the caller, so the generated code writes `Context.to_dict()` to a file
    after each step, as its guide shows. Its server and its DBOS runtime, which have stores, are not tested
lacks:
  sync-nodes: a synchronous step of LlamaIndex Workflows cannot use the state, as every method of the store is async
  defer: LlamaIndex Workflows has no step that waits until nothing else is pending
  map-by-router: LlamaIndex Workflows has no routers apart from its steps; only a step can start a map
  cache: &no-cache LlamaIndex Workflows has no cache of steps
  cache-key: *no-cache
  cache-input: *no-cache
  limit: LlamaIndex Workflows limits the time of a run, not its steps
  durability-sync: &no-modes LlamaIndex Workflows has no durability modes; the caller decides when to take a snapshot
  durability-async: *no-modes
  durability-exit: *no-modes
  stream-values: &only-events LlamaIndex Workflows streams the events that steps write, and no states, updates or messages
  stream-values-by-node: *only-events
  stream-updates: *only-events
  stream-messages: *only-events
  stream-modes: LlamaIndex Workflows has no stream modes
  tasks: &no-tasks LlamaIndex Workflows has no functional API
  task-retry: *no-tasks
  task-cache: *no-tasks
  task-pause: *no-tasks
  task-stream: *no-tasks
  task-threads: *no-tasks

docs:
  state: &state https://developers.llamaindex.ai/python/llamaagents/workflows/managing_state/
  reducers: *state
  threads: *state
  edit: *state
  routes: &branches https://developers.llamaindex.ai/python/llamaagents/workflows/branches_and_loops/
  cycles: *branches
  goto: *branches
  fan-out: &concurrent https://developers.llamaindex.ai/python/llamaagents/workflows/concurrent_execution/
  join: *concurrent
  map: *concurrent
  route-to-many: *concurrent
  retry: https://developers.llamaindex.ai/python/llamaagents/workflows/retry_steps/
  sync-nodes: https://developers.llamaindex.ai/python/llamaagents/workflows/async_workflows/
  pause-inside: &human https://developers.llamaindex.ai/python/llamaagents/workflows/human_in_the_loop/
  pause-before: *human
  pause-after: *human
  resume: *human
  file-store: &durable https://developers.llamaindex.ai/python/llamaagents/workflows/durable_workflows/
  recover: *durable
  rewind: *durable
  emit: &streaming https://developers.llamaindex.ai/python/llamaagents/workflows/streaming/
  stream-custom: *streaming
  stream-nodes: *streaming
  stream-values: *streaming
  stream-values-by-node: *streaming
  stream-updates: *streaming

models:
  openai:
    client: verify_claims_adapters.frameworks.llama_index_workflows.openai_model:connect
    install: llama-index-llms-openai
    preload: [llama_index.llms.openai, openai.resources.chat]
  oci:
    client: verify_claims_adapters.frameworks.llama_index_workflows.oci_model:connect
    install: llama-index-llms-oci-genai
    preload: [llama_index.llms.oci_genai, oci.generative_ai_inference]
