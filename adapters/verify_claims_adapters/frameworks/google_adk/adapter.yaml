title: Google ADK
distribution: google-adk
tracker: https://github.com/google/adk-python/issues
# The package imports its parts on first use.
preload:
  - google.adk.runners
  - google.adk.agents.llm_agent
  - google.adk.sessions.in_memory_session_service
  - google.adk.workflow._workflow
  - google.adk.workflow._node
  - google.adk.workflow._node_runner_utils
  - google.adk.workflow._join_node
  - google.adk.workflow.utils._graph_parser
  - google.adk.workflow.utils._graph_validation
  - google.adk.agents._agent_router
  - google.adk.apps.app
  - pydantic._internal._dataclasses
  - verify_claims_adapters.frameworks.google_adk.warmup
  - google.adk.flows.llm_flows.core._resume
env:
  OTEL_SDK_DISABLED: "true"
nodes: async

has: [state, fan-out, join, routes, route-to-many, route-beside-edge, cycles, goto, map, map-by-node, subgraph,
      retry, pause-before, pause-inside, emit, sync-nodes, async-nodes, call, unvalidated, tasks, task-retry,
      task-pause, task-stream, task-threads, threads, resume, inspect, edit, file-store, recover, stream-updates,
      stream-custom, stream-nodes, stream-messages]
carried:
  reducers: ADK's session state has no reducers, so the generated code merges each update itself.
  route-from-start: ADK refuses a route on an edge from START, so a generated node chooses it.
lacks:
  defer: ADK has no node that waits until nothing else is pending
  map-by-router: ADK's routes are labels, and cannot carry an item; a node must return the list
  cache: &no-cache ADK has no cache for a node
  cache-key: *no-cache
  cache-input: *no-cache
  limit: ADK has no limit on a workflow's steps, only on calls of a model
  pause-after: ADK has no pause after a node; it can ask for confirmation before one
  task-cache: ADK keeps a node's result only to resume the same invocation
  rewind: ADK rewinds a session only to before an invocation, not to a pause within one
  stream-values: ADK's events hold changes of the state, never the whole
  stream-values-by-node: ADK's events hold changes of the state, never the whole
  stream-modes: ADK has one stream of events; its `StreamingMode` concerns only a model's tokens
  durability-sync: ADK has no durability modes
  durability-async: ADK has no durability modes
  durability-exit: ADK has no durability modes
needs:
  file-store: {preload: google.adk.sessions.sqlite_session_service}
models:
  openai:
    client: verify_claims_adapters.frameworks.google_adk.models:connect_openai
    install: google-adk[openai]
    preload: [google.adk.integrations.openai._openai_llm, openai.resources.chat]
  oci:
    client: verify_claims_adapters.frameworks.google_adk.models:connect_oci
    install: google-adk[oci]
    preload: [google.adk.integrations.oci._oci_genai_llm, oci.generative_ai_inference]
docs:
  state: &data https://adk.dev/graphs/data-handling/
  reducers: *data
  fan-out: &routes https://adk.dev/graphs/routes/
  join: *routes
  routes: *routes
  route-from-start: *routes
  route-to-many: *routes
  route-beside-edge: *routes
  cycles: *routes
  goto: *routes
  subgraph: *routes
  unvalidated: *routes
  pause-inside: &input https://adk.dev/graphs/human-input/
  pause-before: *input
  pause-after: *input
  resume: *input
  tasks: &dynamic https://adk.dev/graphs/dynamic/
  task-pause: *dynamic
  task-threads: *dynamic
  retry: &retry https://adk.dev/graphs/retry/
  task-retry: *retry
  threads: &session https://adk.dev/sessions/state/
  edit: *session
  file-store: &resume https://adk.dev/runtime/resume/
  recover: *resume
  rewind: https://adk.dev/sessions/session/rewind/
  stream-updates: &events https://adk.dev/events/
  stream-custom: *events
  stream-nodes: *events
  stream-values: *events
  stream-values-by-node: *events
