title: Burr
distribution: apache-burr
renamed-in: 0.42.0
tracker: https://github.com/apache/burr/issues
preload: [burr.core, burr.core.persistence, verify_claims_adapters.frameworks.burr.warmup]
bookkeeping: __SEQUENCE_ID|__PRIOR_STEP

has: [state, routes, cycles, map, map-by-node, pause-before, pause-after, emit, sync-nodes, async-nodes, call,
      unvalidated, threads, resume, inspect, edit, file-store, recover, rewind, stream-values,
      stream-values-by-node, stream-updates, stream-custom, stream-nodes]
carried:
  reducers: Burr's keys have no reducers, so each generated action combines its update with the state
  route-from-start: Burr has one entry point, so the generated code starts at an empty action and routes from there
  subgraph: Burr nests one application in an action of another, so the generated code passes the state in and out
  pause-inside: >-
    Burr cannot pause inside an action, so the generated code halts before it and passes the answer as an input
idiomatic: [subgraph, pause-inside]
lacks:
  fan-out: &one-transition Burr takes one transition at a time; parallel work runs inside one action, such as `MapActions`
  route-to-many: *one-transition
  route-beside-edge: Burr takes one transition from each action, the first whose condition holds
  join: Burr has no branches to join; parallel work starts and ends inside one action, such as `MapStates`
  defer: Burr runs one action at a time, so nothing else is ever pending
  goto: a Burr action cannot choose its successor; only the conditions of transitions do
  map-by-router: a Burr transition leads to one run of one action; only an action can start a map
  retry: Burr has no retry policy
  cache: &no-cache Burr has no cache of actions
  cache-key: *no-cache
  cache-input: *no-cache
  limit: Burr has no step limit
  tasks: &no-tasks Burr has no functional API
  task-retry: *no-tasks
  task-cache: *no-tasks
  task-pause: *no-tasks
  task-stream: *no-tasks
  task-threads: *no-tasks
  durability-sync: &no-modes Burr has no durability modes; it saves after each action
  durability-async: *no-modes
  durability-exit: *no-modes
  stream-messages: Burr knows nothing of models; it streams only what an action yields
  stream-modes: Burr has no stream modes
needs:
  # burr.core.parallelism imports the tracking client. This is all that the extra `tracking-client` adds.
  map: {install: pydantic>=2, preload: burr.core.parallelism}
docs:
  state: &state https://burr.apache.org/concepts/state/
  reducers: *state
  routes: &transitions https://burr.apache.org/concepts/transitions/
  route-from-start: *transitions
  route-beside-edge: *transitions
  cycles: *transitions
  goto: *transitions
  unvalidated: *transitions
  fan-out: &parallelism https://burr.apache.org/concepts/parallelism/
  route-to-many: *parallelism
  join: *parallelism
  map: *parallelism
  subgraph: https://burr.apache.org/concepts/recursion/
  sync-nodes: &async https://burr.apache.org/concepts/sync-vs-async/
  async-nodes: *async
  pause-before: &running https://burr.apache.org/concepts/state-machine/
  pause-after: *running
  pause-inside: *running
  resume: *running
  stream-values: *running
  stream-values-by-node: *running
  stream-updates: *running
  stream-nodes: *running
  stream-custom: https://burr.apache.org/concepts/streaming-actions/
  threads: &persistence https://burr.apache.org/concepts/state-persistence/
  edit: *persistence
  file-store: *persistence
  recover: *persistence
  rewind: *persistence
