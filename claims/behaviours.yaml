title: What the same graph does on each framework
# Each behaviour's question is the title of its workflow, in workflows/behaviours/.
targets:
  langgraph: {install: langgraph==1.3.6, as-of: 2026-12-24}
  locus: {install: locus-sdk==3.0.1, as-of: 2026-12-24}

definitions:
  - &send-from-router >-
    Locus's guide, docs/concepts/multi-agent/graph.md, gives `add_conditional_edges` a router that returns
    Sends, and says that the node after the map sees all the results.

claims:
  # state and reducers
  - id: last-write-wins
    group: state and reducers
    equivalent: behaviours/last-write-wins
  - id: untouched-key
    group: state and reducers
    equivalent: behaviours/untouched-key
  - id: empty-update
    group: state and reducers
    equivalent: behaviours/empty-update
  - id: null-update
    group: state and reducers
    equivalent: behaviours/null-update
  - id: append-reducer
    group: state and reducers
    equivalent: behaviours/append-reducer
  - id: append-duplicates
    group: state and reducers
    equivalent: behaviours/append-duplicates
  - id: add-reducer
    group: state and reducers
    equivalent: behaviours/add-reducer
  - id: merge-reducer
    group: state and reducers
    equivalent: behaviours/merge-reducer
  - id: undeclared-key
    group: state and reducers
    equivalent: behaviours/undeclared-key
  - id: undeclared-input
    group: state and reducers
    equivalent: behaviours/undeclared-input
  - id: sync-and-async-nodes
    group: state and reducers
    equivalent: behaviours/sync-and-async-nodes

  # routing
  - id: route-on-state
    group: routing
    equivalent: behaviours/route-on-state
  - id: route-to-end
    group: routing
    equivalent: behaviours/route-to-end
  - id: route-from-start
    group: routing
    equivalent: behaviours/route-from-start
  - id: route-to-many
    group: routing
    equivalent: behaviours/route-to-many
  - id: route-beside-edge
    group: routing
    equivalent: behaviours/route-beside-edge
  - id: route-to-unknown-node
    group: routing
    equivalent: behaviours/route-to-unknown-node
  - id: no-entry-edge
    group: routing
    equivalent: behaviours/no-entry-edge
  - id: edge-to-unknown-node
    group: routing
    equivalent: behaviours/edge-to-unknown-node
  - id: dead-end
    group: routing
    equivalent: behaviours/dead-end
  - id: cycle
    group: routing
    equivalent: behaviours/cycle
  - id: goto-with-update
    group: routing
    equivalent: behaviours/goto-with-update
  - id: goto-beside-edge
    group: routing
    equivalent: behaviours/goto-beside-edge
  - id: route-to-end-beside-edge
    group: routing
    equivalent: behaviours/route-to-end-beside-edge
    cause: the run stops when any branch reaches END
  - id: goto-end-beside-edge
    group: routing
    equivalent: behaviours/goto-end-beside-edge
    cause: the run stops when any branch reaches END

  # parallelism and joins
  - id: fan-out
    group: parallelism and joins
    equivalent: behaviours/fan-out
  - id: parallel-writes
    group: parallelism and joins
    equivalent: behaviours/parallel-writes
  - id: parallel-appends
    group: parallelism and joins
    equivalent: behaviours/parallel-appends
  - id: parallel-append-order
    group: parallelism and joins
    equivalent: behaviours/parallel-append-order
  - id: parallel-isolation
    group: parallelism and joins
    equivalent: behaviours/parallel-isolation
  - id: next-step-sees-sibling
    group: parallelism and joins
    equivalent: behaviours/next-step-sees-sibling
  - id: even-join
    group: parallelism and joins
    equivalent: behaviours/even-join
  - id: even-join-slow-node
    group: parallelism and joins
    equivalent: behaviours/even-join-slow-node
  - id: uneven-join
    group: parallelism and joins
    equivalent: behaviours/uneven-join
    cause: the run stops when any branch reaches END
  - id: uneven-join-open-end
    group: parallelism and joins
    equivalent: behaviours/uneven-join-open-end
  - id: short-branch-ends
    group: parallelism and joins
    equivalent: behaviours/short-branch-ends
    cause: the run stops when any branch reaches END
  - id: explicit-join
    group: parallelism and joins
    equivalent: behaviours/explicit-join
  - id: join-with-skipped-source
    group: parallelism and joins
    equivalent: behaviours/join-with-skipped-source
  - id: deferred-join
    group: parallelism and joins
    equivalent: behaviours/deferred-join

  # map
  - id: map
    group: map
    equivalent: behaviours/map
    cause: results of Sends bypass the state
  - id: map-from-router
    group: map
    equivalent: behaviours/map-from-router
    promises: {locus: *send-from-router}
  - id: map-order
    group: map
    equivalent: behaviours/map-order
    cause: results of Sends bypass the state
  - id: map-over-nothing
    group: map
    equivalent: behaviours/map-over-nothing
  - id: map-item-fails
    group: map
    equivalent: behaviours/map-item-fails
  - id: goto-from-map-item
    group: map
    equivalent: behaviours/goto-from-map-item

  # errors and retry
  - id: node-raises
    group: errors and retry
    equivalent: behaviours/node-raises
  - id: failure-after-end
    group: errors and retry
    equivalent: behaviours/failure-after-end
  - id: parallel-node-raises
    group: errors and retry
    equivalent: behaviours/parallel-node-raises
    cause: a node's exception does not reach the caller
  - id: router-raises
    group: errors and retry
    equivalent: behaviours/router-raises
  - id: no-retry-by-default
    group: errors and retry
    equivalent: behaviours/no-retry-by-default
  - id: retry-connection-error
    group: errors and retry
    equivalent: behaviours/retry-connection-error
  - id: retry-value-error
    group: errors and retry
    equivalent: behaviours/retry-value-error
  - id: retry-exhausted
    group: errors and retry
    equivalent: behaviours/retry-exhausted

  # limits
  - id: limit-not-reached
    group: limits
    equivalent: behaviours/limit-not-reached
  - id: limit-exceeded
    group: limits
    equivalent: behaviours/limit-exceeded
    cause: the step limit ends a run silently
  - id: default-limit-30
    group: limits
    equivalent: behaviours/default-limit-30
  - id: default-limit-150
    group: limits
    equivalent: behaviours/default-limit-150
    cause: the step limit ends a run silently

  # cache
  - id: cache-hit
    group: cache
    equivalent: behaviours/cache-hit
  - id: cache-miss
    group: cache
    equivalent: behaviours/cache-miss
  - id: cache-across-graphs
    group: cache
    equivalent: behaviours/cache-across-graphs

  # subgraphs
  - id: subgraph
    group: subgraphs
    equivalent: behaviours/subgraph
  - id: subgraph-append
    group: subgraphs
    equivalent: behaviours/subgraph-append
  - id: subgraph-private-key
    group: subgraphs
    equivalent: behaviours/subgraph-private-key
  - id: subgraph-raises
    group: subgraphs
    equivalent: behaviours/subgraph-raises
  - id: subgraph-pauses
    group: subgraphs
    equivalent: behaviours/subgraph-pauses
  - id: subgraph-pauses-before
    group: subgraphs
    equivalent: behaviours/subgraph-pauses-before

  # pause and resume
  - id: pause-inside
    group: pause and resume
    equivalent: behaviours/pause-inside
  - id: resume-with-answer
    group: pause and resume
    equivalent: behaviours/resume-with-answer
  - id: resume-sync-node
    group: pause and resume
    equivalent: behaviours/resume-sync-node
  - id: resume-with-false
    group: pause and resume
    equivalent: behaviours/resume-with-false
  - id: resume-twice
    group: pause and resume
    equivalent: behaviours/resume-twice
  - id: two-pauses
    group: pause and resume
    equivalent: behaviours/two-pauses
  - id: pause-before
    group: pause and resume
    equivalent: behaviours/pause-before
  - id: pause-before-first-node
    group: pause and resume
    equivalent: behaviours/pause-before-first-node
  - id: pause-after
    group: pause and resume
    equivalent: behaviours/pause-after
    cause: a pause after a node raises
  - id: pause-after-route
    group: pause and resume
    equivalent: behaviours/pause-after-route
    cause: a pause after a node raises
  - id: pause-beside-branch
    group: pause and resume
    equivalent: behaviours/pause-beside-branch
  - id: pause-beside-end
    group: pause and resume
    equivalent: behaviours/pause-beside-end
  - id: pause-reached-twice
    group: pause and resume
    equivalent: behaviours/pause-reached-twice
  - id: pause-before-beside-branch
    group: pause and resume
    equivalent: behaviours/pause-before-beside-branch
  - id: resume-sees-sibling
    group: pause and resume
    equivalent: behaviours/resume-sees-sibling
  - id: sibling-of-paused-writer
    group: pause and resume
    equivalent: behaviours/sibling-of-paused-writer
  - id: parallel-writes-one-held
    group: pause and resume
    equivalent: behaviours/parallel-writes-one-held
  - id: next-step-beside-held-writer
    group: pause and resume
    equivalent: behaviours/next-step-beside-held-writer
  - id: pause-before-map-item
    group: pause and resume
    equivalent: behaviours/pause-before-map-item
  - id: pause-in-map-items
    group: pause and resume
    equivalent: behaviours/pause-in-map-items
  - id: null-across-pause
    group: pause and resume
    equivalent: behaviours/null-across-pause
  - id: edit-while-paused
    group: pause and resume
    equivalent: behaviours/edit-while-paused
  - id: second-run-on-thread
    group: pause and resume
    equivalent: behaviours/second-run-on-thread

  # streaming
  - id: stream-values
    group: streaming
    equivalent: behaviours/stream-values
  - id: stream-values-by-node
    group: streaming
    equivalent: behaviours/stream-values-by-node
  - id: stream-updates
    group: streaming
    equivalent: behaviours/stream-updates
  - id: stream-updates-async
    group: streaming
    equivalent: behaviours/stream-updates-async
  - id: stream-nodes
    group: streaming
    equivalent: behaviours/stream-nodes
  - id: stream-custom
    group: streaming
    equivalent: behaviours/stream-custom
  - id: stream-pause
    group: streaming
    equivalent: behaviours/stream-pause
  - id: stream-pause-before
    group: streaming
    equivalent: behaviours/stream-pause-before
  - id: stream-error
    group: streaming
    equivalent: behaviours/stream-error

  # functional API
  - id: tasks-in-sequence
    group: functional API
    equivalent: behaviours/tasks-in-sequence
  - id: tasks-in-parallel
    group: functional API
    equivalent: behaviours/tasks-in-parallel
  - id: task-raises
    group: functional API
    equivalent: behaviours/task-raises
  - id: task-retry
    group: functional API
    equivalent: behaviours/task-retry
  - id: task-retry-value-error
    group: functional API
    equivalent: behaviours/task-retry-value-error
  - id: task-cache
    group: functional API
    equivalent: behaviours/task-cache
  - id: task-pause
    group: functional API
    equivalent: behaviours/task-pause
