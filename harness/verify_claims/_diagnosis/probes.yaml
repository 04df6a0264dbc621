# The probes of `adapter check`: the smallest workflow for each feature, named after the feature. A failure in
# the group "basics" is the adapter's fault. Any other failure may be the framework's.
title: Probes of an adapter

definitions:
  - &xy {x: {default: 0}, y: {default: 0}}
  - &two {a: {set: {x: 1}}, b: {compute: {y: x + 1}}}
  - &line [START -> a -> b -> END]
  - &plain {state: *xy, nodes: *two, edges: *line}
  - &done {outcome: completed, state: {x: 1, y: 2}}
  - &asks {state: *xy, nodes: {a: {set: {x: 1}}, b: {pause: {into: y}}}, edges: *line}
  - &flaky {fail: {error: ConnectionError, times: 1}, retry: 2, set: {x: 1}}
  - &items {items: {default: [1, 2]}, x: {default: 0}}
  - &mapped [START -> a, b -> END]
  - &loop {a: [{if: x < 6, to: a}, {to: END}]}

claims:
  - id: state
    group: basics
    show: true
    behaviour:
      workflow: *plain
      expect: {<<: *done, runs: {a: 1, b: 1}}
  - id: input
    group: basics
    behaviour:
      workflow: {state: *xy, input: {x: 4}, nodes: {b: {compute: {y: x + 1}}}, edges: [START -> b -> END]}
      expect: {outcome: completed, state: {x: 4, y: 5}}
  - id: names
    group: basics
    behaviour:
      workflow:
        state: {"it's \"a\" key": {default: 0}}
        nodes: {"it's \"a\" node": {set: {"it's \"a\" key": 1}}}
        edges: ["START -> it's \"a\" node -> END"]
      expect: {outcome: completed, state: {"it's \"a\" key": 1}}
  - id: failure
    group: basics
    behaviour:
      workflow: {state: *xy, nodes: {a: {fail: ValueError}}, edges: [START -> a -> END]}
      expect: {runs: {a: 1}}
  - id: reducers
    group: basics
    behaviour:
      workflow:
        state: {log: {default: [0], reducer: append}, sum: {default: 1, reducer: add}, all: {reducer: merge}}
        nodes: {a: {set: {log: [1], sum: 2, all: {a: 1}}}, b: {set: {log: [2], sum: 4, all: {b: 2}}}}
        edges: *line
      expect: {state: {log: [0, 1, 2], sum: 7, all: {a: 1, b: 2}}}
  - id: routes
    group: basics
    behaviour:
      workflow:
        state: *xy
        nodes: {<<: *two, c: {set: {y: 9}}}
        edges: [START -> a, b -> END, c -> END]
        routes: {a: [{if: x == 0, to: c}, {to: b}]}
      expect: {<<: *done, runs: {b: 1, c: 0}}
  - id: cycles
    group: basics
    behaviour:
      workflow: {state: *xy, nodes: {a: {count: x}}, edges: [START -> a], routes: *loop}
      expect: {outcome: completed, state: {x: 6}, runs: {a: 6}}
  - id: sync-nodes
    group: basics
    behaviour:
      workflow: {state: *xy, nodes: {<<: *two, a: {set: {x: 1}, async: false}}, edges: *line}
      expect: *done
  - id: async-nodes
    group: basics
    behaviour:
      workflow: {state: *xy, nodes: {<<: *two, a: {set: {x: 1}, async: true}}, edges: *line}
      expect: *done
  - id: call
    group: basics
    behaviour:
      workflow: research-loop
      expect: {outcome: completed, state: {iter: 3, confidence: 0.9}}

  - id: fan-out
    behaviour:
      workflow: {state: *xy, nodes: {a: {}, b: {}, c: {}}, edges: [START -> a -> b -> END, a -> c -> END]}
      expect: {outcome: completed, runs: {b: 1, c: 1}}
  - id: join
    behaviour:
      workflow:
        state: *xy
        nodes: {a: {}, b: {}, c: {}, j: {}}
        edges: [START -> a -> b, a -> c, b & c -> j -> END]
      expect: {outcome: completed, runs: {j: 1}}
  - id: defer
    behaviour: {workflow: behaviours/deferred-join, expect: {runs: {j: 1}}}
  - id: route-from-start
    behaviour:
      workflow: {state: *xy, nodes: *two, edges: [a -> b -> END], routes: {START: [{to: a}]}}
      expect: *done
  - id: route-to-many
    behaviour: {workflow: behaviours/route-to-many, expect: {runs: {b: 1, c: 1}}}
  - id: route-beside-edge
    behaviour: {workflow: behaviours/route-beside-edge, expect: {runs: {routed: 1}}}
  - id: goto
    behaviour:
      workflow: {state: *xy, nodes: {<<: *two, a: {set: {x: 1}, goto: b}}, edges: [START -> a, b -> END]}
      expect: *done
  - id: map
    behaviour:
      workflow: {state: *items, nodes: {a: {map: {over: items, to: b}}, b: {}}, edges: *mapped}
      expect: {runs: {b: 2}}
  - id: map-by-router
    behaviour:
      workflow: {state: *items, nodes: {a: {map: {over: items, to: b, by: router}}, b: {}}, edges: *mapped}
      expect: {runs: {b: 2}}
  - id: map-by-node
    behaviour:
      workflow: {state: *items, nodes: {a: {map: {over: items, to: b, by: node}}, b: {}}, edges: *mapped}
      expect: {runs: {b: 2}}
  - id: subgraph
    behaviour: {workflow: behaviours/subgraph, expect: {state: {x: 22}, runs: {sub/inner: 1}}}
  - id: retry
    behaviour:
      workflow: {state: *xy, nodes: {<<: *two, a: *flaky}, edges: *line}
      expect: {<<: *done, runs: {a: 2}}
  - id: cache
    behaviour: {workflow: behaviours/cache-hit, expect: {state: {y: 1}, runs: {a: 1}}}
  - id: limit
    behaviour:
      workflow: {limit: 3, state: *xy, nodes: {a: {count: x}, b: {}}, edges: [START -> a, b -> END],
                 routes: {a: [{if: x < 9, to: a}, {to: b}]}}
      expect: {runs: {b: 0}}
  - id: unvalidated
    behaviour:
      workflow: {<<: *plain, validate: false}
      expect: *done

  - id: pause-before
    behaviour:
      workflow: {state: *xy, nodes: {<<: *two, b: {compute: {y: x + 1}, pause: before}}, edges: *line}
      steps: [run, resume]
      expect: {<<: *done, steps: [{outcome: paused, runs: {b: 0}}]}
  - id: pause-after
    behaviour:
      workflow: {state: *xy, nodes: {<<: *two, a: {set: {x: 1}, pause: after}}, edges: *line}
      steps: [run, resume]
      expect: {<<: *done, steps: [{outcome: paused, runs: {a: 1, b: 0}}]}
  - id: pause-inside
    behaviour: {workflow: *asks, expect: {outcome: paused}}
  - id: resume
    behaviour: {workflow: *asks, steps: [run, {resume: 2}], expect: *done}
  - id: inspect
    behaviour: {workflow: *asks, steps: [run, inspect], expect: {state: {x: 1}}}
  - id: edit
    behaviour: {workflow: behaviours/edit-while-paused, expect: {state: {y: 5}}}
  - id: threads
    behaviour:
      workflow: {state: *xy, nodes: {a: {count: x}}, edges: [START -> a -> END]}
      steps: [run, run]
      expect: {state: {x: 2}}

  - id: stream-values
    behaviour: {workflow: behaviours/stream-values, expect: {outcome: completed, runs: {b: 1}}}
  - id: stream-values-by-node
    behaviour:
      workflow: behaviours/stream-values-by-node
      expect: {events: [{node: a, state: {x: 1}}, {node: b, state: {x: 2}}]}
  - id: stream-updates
    behaviour:
      workflow: behaviours/stream-updates
      expect: {events: [{node: a, update: {x: 1}}, {node: b, update: {x: 2}}]}
  - id: stream-nodes
    behaviour: {workflow: behaviours/stream-nodes, expect: {outcome: completed}}
  - id: stream-custom
    behaviour: {workflow: behaviours/stream-custom, expect: {events: [first, {progress: 2}]}}

  - id: tasks
    behaviour: {workflow: {state: *xy, nodes: *two, tasks: [a, b]}, expect: *done}
  - id: task-retry
    behaviour: {workflow: {state: *xy, nodes: {<<: *two, a: *flaky}, tasks: [a, b]}, expect: *done}
  - id: task-cache
    behaviour: {workflow: behaviours/task-cache, expect: {state: {x: 1}, runs: {a: 1}}}
  - id: task-pause
    behaviour: {workflow: behaviours/task-pause, expect: {state: {answer: approved}}}

  # Each of these steps has a process of its own.
  - id: file-store
    behaviour: &stored
      workflow: *asks
      store: file
      steps: [run, {resume: 2}]
      expect: {<<: *done, runs: {a: 1}}
  - id: recover
    behaviour:
      workflow: *asks
      store: file
      steps: [run, {resume: 2, kill: {before: b}}, retry, {resume: 2, if: paused}]
      expect: *done
  - id: rewind
    behaviour: {<<: *stored, steps: [run, {resume: 2}, {resume: 2, from: 1}]}
  - {id: durability-sync, behaviour: {<<: *stored, durability: sync}}
  - {id: durability-async, behaviour: {<<: *stored, durability: async}}
  - {id: durability-exit, behaviour: {<<: *stored, durability: exit}}
