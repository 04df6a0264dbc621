# Findings that are known, and do not fail the run. `verify-claims check --update-baseline` adds
# and removes entries. It keeps your reasons, links, comments and other keys.
format: 1
known:
  - pack: locus-parity
    claim: run-sync
    target: locus
    id: c0fa40bacd59
    from: locus-parity
    message: '`locus.multiagent.graph.StateGraph` has no `run_sync`'
    reason: ''
    link: ''
  - pack: locus-parity
    claim: get-mermaid
    target: locus
    id: 767fa202104b
    from: locus-parity
    message: '`locus.multiagent.graph.StateGraph` has no `get_mermaid`'
    reason: ''
    link: ''
  - pack: locus-parity
    claim: invoke
    target: locus
    id: 12df2ee21389
    from: locus-parity
    message: '`locus.multiagent.graph.StateGraph` has no `invoke`; the nearest name is `ainvoke`'
    reason: ''
    link: ''
  - pack: locus-parity
    claim: draw-mermaid
    target: locus
    id: 12fa770c944b
    from: locus-parity
    message: '`locus.multiagent.graph.StateGraph` has no `draw_mermaid`'
    reason: ''
    link: ''
  - pack: behaviours
    claim: undeclared-key
    target: locus
    id: cc3c599e2a4f
    from: behaviours
    message: extra is 2; on langgraph, extra is absent
    reason: ''
    link: ''
  - pack: behaviours
    claim: undeclared-input
    target: locus
    id: 8f192871467d
    from: behaviours
    message: extra is 2; on langgraph, extra is absent
    reason: ''
    link: ''
  - pack: behaviours
    claim: route-from-start
    target: locus
    id: 03680063d077
    from: behaviours
    message: log is [], and a never runs; on langgraph, log is ["a"], and a runs once
    reason: ''
    link: ''
  - pack: behaviours
    claim: route-beside-edge
    target: locus
    id: ff93cf8af6d7
    from: behaviours
    message: log is ["a", "routed"], and always never runs; on langgraph, log is ["a", "always", "routed"], and always runs once
    reason: ''
    link: ''
  - pack: behaviours
    claim: route-to-unknown-node
    target: locus
    id: 13fab1aa8841
    from: behaviours
    message: 'the run fails with KeyError: ''nowhere''; on langgraph, the run completes'
    reason: ''
    link: ''
  - pack: behaviours
    claim: no-entry-edge
    target: locus
    id: 10ae73d42675
    from: behaviours
    message: 'the run completes; on langgraph, the run is rejected at build with ValueError: Graph must have an entrypoint: add at least one edge from START to another node'
    reason: ''
    link: ''
  - pack: behaviours
    claim: goto-beside-edge
    target: locus
    id: b5f730e98f3d
    from: behaviours
    message: log is ["a", "chosen"], and always never runs; on langgraph, log is ["a", "always", "chosen"], and always runs once
    reason: ''
    link: ''
  - pack: behaviours
    claim: parallel-writes
    target: locus
    id: 35c3bda66115
    from: behaviours
    message: 'the run completes; on langgraph, the run fails with InvalidUpdateError: At key ''x'': Can receive only one value per step'
    reason: ''
    link: ''
  - pack: behaviours
    claim: parallel-append-order
    target: locus
    id: dc2eae08c108
    from: behaviours
    message: log is ["c", "a", "b"]; on langgraph, log is ["a", "b", "c"]
    reason: ''
    link: ''
  - pack: behaviours
    claim: uneven-join
    target: locus
    id: 9120c0e16cb1
    from: behaviours
    message: log is ["a", "b1", "j", "b2"], and j runs once; on langgraph, log is ["a", "b1", "b2", "j", "j"], and j runs twice
    reason: ''
    link: ''
  - pack: behaviours
    claim: short-branch-ends
    target: locus
    id: 81f2ada59aa4
    from: behaviours
    message: log is ["short", "long1"], and long2 never runs; on langgraph, log is ["long1", "short", "long2", "long3"], and long2 runs once
    reason: ''
    link: ''
  - pack: behaviours
    claim: deferred-join
    target: locus
    id: e66bced26950
    from: behaviours
    message: log is ["a", "b1", "j", "b2", "j"], and j runs twice; on langgraph, log is ["a", "b1", "b2", "j"], and j runs once
    reason: ''
    link: ''
  - pack: behaviours
    claim: map
    target: locus
    id: 67f6ffd4d850
    from: behaviours
    message: results is []; on langgraph, results is [10, 20, 30]
    reason: ''
    link: ''
  - pack: behaviours
    claim: map-from-router
    target: locus
    id: 309f3c86dcdf
    from: behaviours
    message: 'the run fails with TypeError: unhashable type: ''dict'', and collect never runs; on langgraph, the run completes, and collect runs once'
    reason: ''
    link: ''
  - pack: behaviours
    claim: map-order
    target: locus
    id: 4fb0cfc6e5a3
    from: behaviours
    message: results is []; on langgraph, results is [30, 10, 20]
    reason: ''
    link: ''
  - pack: behaviours
    claim: map-item-fails
    target: locus
    id: e3c73869934a
    from: behaviours
    message: 'the run completes, though work raised ValueError: work failed, and collect runs once; on langgraph, the run fails with ValueError: work failed, and collect never runs'
    reason: ''
    link: ''
  - pack: behaviours
    claim: node-raises
    target: locus
    id: b101df14443b
    from: behaviours
    message: 'the run completes, though b raised ValueError: b failed; on langgraph, the run fails with ValueError: b failed'
    reason: ''
    link: ''
  - pack: behaviours
    claim: parallel-node-raises
    target: locus
    id: bf2fbe658bc2
    from: behaviours
    message: 'the run completes, though bad raised ValueError: bad failed, and b2 runs once; on langgraph, the run fails with ValueError: bad failed, and b2 never runs'
    reason: ''
    link: ''
  - pack: behaviours
    claim: no-retry-by-default
    target: locus
    id: ca7d7bc3bb68
    from: behaviours
    message: 'the run completes, though a raised ConnectionError: a failed; on langgraph, the run fails with ConnectionError: a failed'
    reason: ''
    link: ''
  - pack: behaviours
    claim: retry-value-error
    target: locus
    id: 7f86a6fbb368
    from: behaviours
    message: 'the run completes, and a runs 3 times; on langgraph, the run fails with ValueError: a failed, and a runs once'
    reason: ''
    link: ''
  - pack: behaviours
    claim: retry-exhausted
    target: locus
    id: 01f91f53b91c
    from: behaviours
    message: 'the run completes, though a raised ConnectionError: a failed; on langgraph, the run fails with ConnectionError: a failed'
    reason: ''
    link: ''
  - pack: behaviours
    claim: limit-exceeded
    target: locus
    id: 27b77621f92c
    from: behaviours
    message: 'the run completes; on langgraph, the run fails with GraphRecursionError: Recursion limit of 5 reached without hitting a stop condition'
    reason: ''
    link: ''
  - pack: behaviours
    claim: default-limit-150
    target: locus
    id: 0c5fb17519b7
    from: behaviours
    message: x is 100, and a runs 100 times; on langgraph, x is 150, and a runs 150 times
    reason: ''
    link: ''
  - pack: behaviours
    claim: cache-across-graphs
    target: locus
    id: 02f1ff8f6f51
    from: behaviours
    message: in step 2 (run), x is 1, and a runs once; on langgraph, x is 2, and a runs twice
    reason: ''
    link: ''
  - pack: behaviours
    claim: subgraph-private-key
    target: locus
    id: 648fa9ef32b7
    from: behaviours
    message: scratch is 2; on langgraph, scratch is absent
    reason: ''
    link: ''
  - pack: behaviours
    claim: subgraph-raises
    target: locus
    id: 48aa1dd88002
    from: behaviours
    message: 'the run completes, though sub/inner raised ValueError: inner failed, and after runs once; on langgraph, the run fails with ValueError: inner failed, and after never runs'
    reason: ''
    link: ''
  - pack: behaviours
    claim: subgraph-pauses
    target: locus
    id: 1e03631b6ff6
    from: behaviours
    message: the run completes, and after runs once; on langgraph, the run pauses, and after never runs
    reason: ''
    link: ''
  - pack: behaviours
    claim: resume-sync-node
    target: locus
    id: 4a2a903156ba
    from: behaviours
    message: in step 2 (resume), the run pauses, and b never runs; on langgraph, the run completes, and b runs once
    reason: ''
    link: ''
  - pack: behaviours
    claim: resume-twice
    target: locus
    id: fc72d8a5a9d3
    from: behaviours
    message: in step 3 (resume), the run pauses, and a runs twice; on langgraph, the run completes, and a runs once
    reason: ''
    link: ''
  - pack: behaviours
    claim: pause-after
    target: locus
    id: 0f43cdd5efc9
    from: behaviours
    message: 'in step 1 (run), the run fails with ValidationError: 1 validation error for InterruptState; on langgraph, the run pauses'
    reason: ''
    link: ''
  - pack: behaviours
    claim: pause-beside-branch
    target: locus
    id: 5e937e368b2d
    from: behaviours
    message: in step 1 (run), log is []; on langgraph, log is ["b1"]
    reason: ''
    link: ''
  - pack: behaviours
    claim: second-run-on-thread
    target: locus
    id: 8515569d04f9
    from: behaviours
    message: in step 2 (run), log is ["again", "a"]; on langgraph, log is ["a", "again", "a"]
    reason: ''
    link: ''
  - pack: behaviours
    claim: stream-values-by-node
    target: locus
    id: 91650275fabe
    from: behaviours
    message: 'the stream gives [{"node": "a", "state": {"x": 0}}, {"node": "b", "state": {"x": 1}}]; on langgraph, the stream gives [{"node": "a", "state": {"x": 1}}, {"node": "b", "state": {"x": 2}}]'
    reason: ''
    link: ''
  - pack: behaviours
    claim: stream-updates-async
    target: locus
    id: c11df571c688
    from: behaviours
    message: 'the stream gives [{"node": "a", "update": {"x": 0}}, {"node": "b", "update": {"x": 1, "_node_a": {"x": 1}}}, {"node": null, "update": {"x": 2, "_node_a": {"x": 1}, "_node_b": {"x": 2}}}]; on langgraph, the stream gives [{"node": "a", "update": {"x": 1}}, {"node": "b", "update": {"x": 2}}]'
    reason: ''
    link: ''
  - pack: behaviours
    claim: stream-nodes
    target: locus
    id: 6db33f92295a
    from: behaviours
    message: the stream gives ["a", "b"]; on langgraph, the stream gives nothing
    reason: ''
    link: ''
  - pack: behaviours
    claim: stream-pause-before
    target: locus
    id: 66ba9a6180ac
    from: behaviours
    message: the stream shows no pause; on langgraph, the stream shows a pause
    reason: ''
    link: ''
  - pack: behaviours
    claim: stream-error
    target: locus
    id: df70f6134a03
    from: behaviours
    message: 'the run completes, though a raised ValueError: a failed; on langgraph, the run fails with ValueError: a failed'
    reason: ''
    link: ''
  - pack: behaviours
    claim: task-retry-value-error
    target: locus
    id: 48282131837d
    from: behaviours
    message: 'the run completes, and a runs twice; on langgraph, the run fails with ValueError: a failed, and a runs once'
    reason: ''
    link: ''
  - pack: behaviours
    claim: map-over-nothing
    target: locus
    id: ed343dea8104
    from: behaviours
    message: collect runs once; on langgraph, collect never runs
    reason: ''
    link: ''
  - pack: behaviours
    claim: pause-before-beside-branch
    target: locus
    id: 0ac1114f047e
    from: behaviours
    message: in step 2 (resume), log is ["held"], and sibling never runs; on langgraph, log is ["held", "sibling"], and sibling runs once
    reason: ''
    link: ''
  - pack: behaviours
    claim: resume-sees-sibling
    target: locus
    id: 884e65589c73
    from: behaviours
    message: in step 2 (resume), y is 11; on langgraph, y is 10
    reason: ''
    link: ''
  - pack: behaviours
    claim: pause-before-map-item
    target: locus
    id: bb4e697bb1e0
    from: behaviours
    message: the run completes, and work runs twice; on langgraph, the run pauses, and work never runs
    reason: ''
    link: ''
  - pack: behaviours
    claim: failure-after-end
    target: locus
    id: 19f663b0b3b6
    from: behaviours
    message: 'the run completes, though bad raised ValueError: bad failed; on langgraph, the run fails with ValueError: bad failed'
    reason: ''
    link: ''
  - pack: behaviours
    claim: pause-after-route
    target: locus
    id: 588e3824b5b6
    from: behaviours
    message: 'in step 1 (run), the run fails with ValidationError: 1 validation error for InterruptState; on langgraph, the run pauses'
    reason: ''
    link: ''
  - pack: behaviours
    claim: pause-in-map-items
    target: locus
    id: 3f3e697e1786
    from: behaviours
    message: the run completes; on langgraph, the run pauses
    reason: ''
    link: ''
  - pack: behaviours
    claim: route-to-end-beside-edge
    target: locus
    id: '477801867311'
    from: behaviours
    differs-in:
    - runs.b
    - runs.c
    message: b never runs; on langgraph, b runs once
    reason: ''
    link: ''
  - pack: behaviours
    claim: goto-end-beside-edge
    target: locus
    id: c613af2efb04
    from: behaviours
    differs-in:
    - runs.b
    - runs.c
    message: b never runs; on langgraph, b runs once
    reason: ''
    link: ''
  - pack: behaviours
    claim: pause-reached-twice
    target: locus
    id: b98f9c2e8e8c
    from: behaviours
    differs-in:
    - 'step 2: outcome'
    - 'step 2: runs.d'
    - 'step 2: runs.review'
    message: in step 2 (resume), the run completes, and d runs once; on langgraph, the run pauses, and d never runs
    reason: ''
    link: ''
  - pack: behaviours
    claim: sibling-of-paused-writer
    target: locus
    id: 6d0780adcdef
    from: behaviours
    differs-in:
    - state.y
    - 'step 2: state.y'
    message: in step 1 (run), y is 0; on langgraph, y is 1
    reason: ''
    link: ''
  - pack: behaviours
    claim: parallel-writes-one-held
    target: locus
    id: a1b895767cc8
    from: behaviours
    differs-in:
    - 'step 2: outcome'
    - 'step 2: runs.sibling'
    message: 'in step 2 (resume), the run completes, and sibling never runs; on langgraph, the run fails with InvalidUpdateError: At key ''x'': Can receive only one value per step, and sibling runs once'
    reason: ''
    link: ''
  - pack: behaviours
    claim: next-step-beside-held-writer
    target: locus
    id: cf4e31014de0
    from: behaviours
    differs-in:
    - 'step 2: state.y'
    - 'step 2: runs.a'
    - 'step 2: runs.next'
    message: in step 2 (resume), y is 0, and a never runs; on langgraph, y is 2, and a runs once
    reason: ''
    link: ''
  - pack: behaviours
    claim: goto-from-map-item
    target: locus
    id: 60b4b5ee8a3f
    from: behaviours
    differs-in:
    - runs.chosen
    message: chosen never runs; on langgraph, chosen runs once
    reason: ''
    link: ''
  - pack: behaviours
    claim: subgraph-pauses-before
    target: locus
    id: 0a7067fc2a82
    from: behaviours
    differs-in:
    - outcome
    - state.x
    - runs.after
    message: the run completes, and after runs once; on langgraph, the run pauses, and after never runs
    reason: ''
    link: ''
