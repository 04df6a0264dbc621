title: What the same graph does on each framework
# Each row asks one question, which is the title of its workflow, and only its `answers` are judged.
# `harm` marks an answer that hurts whatever the reference does. See docs/matrix.md.
targets:
  langgraph: {install: langgraph==1.3.6, as-of: 2026-12-24}
  locus: {install: locus-sdk==3.0.1, as-of: 2026-12-24}

definitions:
  - &send-from-router >-
    Locus's guide, docs/concepts/multi-agent/graph.md, gives `add_conditional_edges` a router that returns
    Sends, and says that the node after the map sees all the results.
  - &state-after-node >-
    Locus's guide, docs/concepts/graph-streaming.md, says that the mode VALUES gives the state after each node.

  # Causes of harm
  - &first-end
    title: The first branch to reach END stops the others
    harm: Their work, exceptions and pauses are lost, and no error is raised.
    remedy: Join the branches before END.
    for:
      locus:
        remedy: Give parallel branches no edge to END. The run ends when no node is left.
        link: https://locusagents.ai/concepts/multi-agent/graph/
      llama-index-workflows:
        remedy: Return the `StopEvent` only from a step that has collected an event from every branch.
        link: &llama-concurrency https://developers.llamaindex.ai/python/llamaagents/workflows/concurrent_execution/
      pydantic-graph:
        remedy: Lead every branch, and every decision that would end one, to a `join` before `end_node`.
        link: https://pydantic.dev/docs/ai/graph/builder/joins/
  - &swallowed
    title: A node's exception is not raised to the caller
    harm: The caller takes a partial state for a finished one.
    for:
      locus:
        remedy: >-
          Call `execute()` and check `success`, which `ainvoke`, `invoke` and `run_sync` drop. The result has the
          exception's text. In a stream, use the mode NODES, whose events have `error`.
        link: https://locusagents.ai/concepts/graph-streaming/
        idiom: execute
  - &subgraph-outcome
    title: A subgraph's failure does not stop its parent
    harm: The parent goes on with a partial state.
  - &subgraph-state
    title: A subgraph hands its parent its whole final state, and nothing else
    harm: The parent goes on after the subgraph has failed or paused, and a reducer gets the parent's items again.
    remedy: >-
      Call the subgraph's `execute()` in a node, check `success`, and return only what it added. Pause only in
      the top graph.
    for:
      locus: {link: "https://locusagents.ai/concepts/multi-agent/graph/", idiom: subgraph-in-node}
  - &subgraph-state-no-idiom
    <<: *subgraph-state
    for:
      locus: {link: "https://locusagents.ai/concepts/multi-agent/graph/"}
  - &lost-write
    title: Parallel writes to one key overwrite each other
    harm: One write is lost, and no error is raised.
    remedy: Give each branch a key of its own, and combine them at the join.
    for:
      locus:
        remedy: Give the key a reducer. Without one, the node whose edge was added last wins.
        link: https://locusagents.ai/concepts/multi-agent/graph/
      llama-index-workflows:
        remedy: Pass each branch's value in its event to the join, or combine the values under `ctx.store.edit_state()`.
        link: https://developers.llamaindex.ai/python/llamaagents/workflows/managing_state/#locking-the-state
      agent-framework:
        remedy: Send each result as a message, and combine them after `add_fan_in_edges`.
        link: https://learn.microsoft.com/en-us/agent-framework/concepts/workflows/edges
      google-adk:
        remedy: Return each result as the node's output, and combine them after a `JoinNode`.
        link: https://adk.dev/graphs/routes/
      pydantic-graph:
        remedy: Return each result from its step, and combine them in the reducer of a `join`.
        link: https://pydantic.dev/docs/ai/graph/builder/joins/
  - &undeclared
    title: A key that the state does not declare is dropped
    harm: A misspelt key loses its value, and no error is raised.
    remedy: Declare every key, and type-check the input and what nodes return. Nothing checks them at run time.
    for:
      langgraph:
        link: https://docs.langchain.com/oss/python/langgraph/graph-api#schema
      langgraph-js:
        link: https://docs.langchain.com/oss/javascript/langgraph/graph-api#schema
  - &unknown-route
    title: A route to a node that does not exist ends the run
    harm: A misspelt name skips the rest of the graph.
    remedy: Give the router a map of its destinations, which is checked at build.
    for:
      langgraph:
        remedy: >-
          Give `add_conditional_edges` a path map, so that any other name raises. Without one, LangGraph only logs a
          warning.
        link: https://docs.langchain.com/oss/python/langgraph/graph-api#conditional-edges
        idiom: path-map
      langgraph-js:
        remedy: Give `addConditionalEdges` a path map, so that any other name raises.
        link: https://docs.langchain.com/oss/javascript/langgraph/graph-api#conditional-edges
        idiom: path-map
      google-adk:
        remedy: Add a `DEFAULT_ROUTE` edge to a node that raises. ADK only logs a warning.
        link: https://adk.dev/graphs/routes/
        idiom: default-route
  - &repeated-items
    title: A subgraph that shares an append reducer repeats its parent's items
    harm: A list holds items twice.
    remedy: Give the subgraph keys of its own.
    for:
      langgraph:
        remedy: Call the subgraph inside a node, and return only the items that it added.
        link: https://docs.langchain.com/oss/python/langgraph/use-subgraphs#call-a-subgraph-inside-a-node
        idiom: subgraph-in-node
      langgraph-js:
        remedy: Call the subgraph inside a node, and return only the items that it added.
        link: https://docs.langchain.com/oss/javascript/langgraph/use-subgraphs#call-a-subgraph-inside-a-node
        idiom: subgraph-in-node
  - &no-entry
    title: A graph with no plain edge from START runs no node
    harm: The input comes back as if the run had finished.
    remedy: Start at a node, and route from there.
    for:
      locus:
        remedy: Name a first node with `set_entry_point`, and route from there. A route from START is never read.
        link: https://locusagents.ai/concepts/multi-agent/graph/
        idiom: entry-node
  - &edge-ignored
    title: A route switches off its node's plain edges
    harm: The branch on the plain edge is skipped, and no error is raised.
    remedy: Have the route name every successor.
    for:
      locus:
        link: https://locusagents.ai/concepts/multi-agent/graph/
        idiom: whole-route
  - &defer-twice
    title: A deferred node runs once for each branch
    harm: Its first run sees a partial state.
    for:
      locus:
        remedy: "There is none: Locus accepts `defer=True` and never reads it. Make the branches equally long."
        link: https://locusagents.ai/concepts/multi-agent/graph/
  - &map-results
    title: Mapped nodes run apart from the graph's own steps
    harm: >-
      Their updates bypass the reducers. Their exceptions, gotos and pauses are dropped, and `execute()` still
      reports success.
    remedy: >-
      In the node after the map, read each result from the state under its Send's id, and raise if one is missing.
      Pause and route before or after the map.
    for:
      locus: {link: "https://locusagents.ai/concepts/multi-agent/", idiom: gather}
  - &map-results-no-idiom
    <<: *map-results
    for:
      locus: {link: "https://locusagents.ai/concepts/multi-agent/"}
  - &router-sends
    title: A router cannot start a map
    harm: The run raises TypeError.
    remedy: Start the map from a node.
    for:
      locus:
        remedy: Return the Sends from a node, and give that node the edge to what follows the map.
        link: https://locusagents.ai/concepts/multi-agent/
        idiom: gather
  - &silent-limit
    title: The step limit ends a run with no error
    harm: The caller takes a loop that was cut short for a finished one.
    remedy: Raise the limit, and check the final state.
    for:
      locus:
        remedy: >-
          Raise `max_iterations`, which is 100. Call `execute()` and compare its `iterations` with the limit, since
          `success` stays true.
        link: https://locusagents.ai/concepts/multi-agent/
        idiom: iterations
  - &shared-cache
    title: Graphs share the cache entries of nodes with the same name
    harm: One graph gets another's result.
    remedy: Give cached nodes names that are unique in the process.
    for:
      locus:
        link: https://locusagents.ai/concepts/multi-agent/graph/
  - &pause-ignored
    title: Some pauses do not stop the run
    harm: Work that should wait for an approval goes ahead.
    remedy: Pause in a node of the top graph that is neither the first nor mapped.
  - &first-action
    title: A run never halts before its first action
    harm: An action that should wait for an approval goes ahead.
    for:
      burr:
        remedy: Start at an empty action, or call `run` only after the approval.
        link: https://burr.apache.org/reference/application/
        idiom: empty-entry
  - &sync-resume
    title: A synchronous node never gets the answer to its pause
    harm: The run pauses again on every resume.
    remedy: Make the node async.
    for:
      locus:
        link: https://locusagents.ai/concepts/multi-agent/
        idiom: async
  - &second-resume
    title: A resume after the run has completed runs nodes again
    harm: A repeated submission changes a finished run.
    remedy: Resume only a thread that is pending.
    for:
      locus:
        remedy: Resume only if the thread's last result had `is_interrupted`. Locus does not check.
        link: https://locusagents.ai/concepts/multi-agent/
  - &pause-after-raises
    title: A pause after a node raises
    harm: The run fails where it should pause.
    remedy: Pause before the next node.
    for:
      locus:
        remedy: Use `interrupt_before` on the next node. `interrupt_after` always raises a validation error.
        link: https://locusagents.ai/concepts/multi-agent/
  - &sibling-dropped
    title: A pause drops the parallel branches
    harm: Their work is missing after the resume, and no error is raised.
    remedy: Pause only where no other branch runs.
    for:
      locus:
        remedy: Pause only where no other branch runs. A resume goes on from the paused node alone.
        link: https://locusagents.ai/concepts/multi-agent/
  - &stale-stream
    title: A stream of values gives the state from before each node
    harm: The reader is one node behind.
    for:
      locus:
        remedy: Stream UPDATES and apply them, or use only the last event of VALUES, which has the final state.
        link: https://locusagents.ai/concepts/graph-streaming/
  - &astream-mode
    title: "`astream` ignores its `mode`"
    harm: The reader gets whole states in place of updates, each from before its node.
    for:
      locus:
        remedy: Call `stream()`, which is asynchronous too.
        link: https://locusagents.ai/concepts/graph-streaming/
        idiom: stream
  - &stream-hides-pause
    title: A stream ends without showing a pause
    harm: The reader takes a paused run for a finished one.
    for:
      locus:
        remedy: Stream VALUES, whose last event has the key `__resume_node__` after a pause.
        link: https://locusagents.ai/concepts/graph-streaming/
        idiom: stream-values

  # Causes of harmless differences
  - &no-supersteps {title: Parallel branches do not advance in isolated supersteps}
  - &live-state {title: A node sees what parallel nodes have written so far}
  - &dead-end {title: A node with no edge out is rejected at build, remedy: Give it an edge to END.}
  - &join-of-fork {title: A join waits only for the branches that can still reach it}
  - &empty-map {title: A map over no items goes on with an empty list}
  - &finish-order {title: A map's results come in the order in which they finish, remedy: Sort them after the map.}
  - &one-state {title: A subgraph shares all of its parent's state}
  - &always-halts {title: A pause after a node stops the run even if only END follows}
  - &each-arrival
    title: A node runs once for each plain edge that reaches it
    for:
      llama-index-workflows: {remedy: Give the step one parameter for each branch's event., link: *llama-concurrency}
      agent-framework:
        remedy: Use `add_fan_in_edges` to run it once.
        link: https://learn.microsoft.com/en-us/agent-framework/concepts/workflows/edges
      google-adk:
        remedy: Put a `JoinNode` before it to run it once.
        link: https://adk.dev/graphs/routes/
      pydantic-graph:
        remedy: Put a `join` before it to run it once.
        link: https://pydantic.dev/docs/ai/graph/builder/joins/
  - &each-superstep
    title: A node runs once in each superstep that reaches it
    for:
      langgraph:
        remedy: Use `defer`, or an edge from a list of nodes, to run it once.
        link: https://docs.langchain.com/oss/python/langgraph/graph-api-control-flow#defer-node-execution
      langgraph-js:
        remedy: Use `defer`, or an edge from a list of nodes, to run it once.
        link: https://docs.langchain.com/oss/javascript/langgraph/graph-api-control-flow#defer-node-execution
      locus:
        remedy: Make the branches equally long.
        link: https://locusagents.ai/concepts/multi-agent/graph/
  - &goto-replaces
    title: A goto replaces its node's plain edges
    remedy: Name every successor in the goto.
    for:
      locus:
        link: https://locusagents.ai/concepts/multi-agent/
  - &fresh-run
    title: A new run on a thread starts from its input alone
    for:
      locus:
        remedy: Read the saved state with `aget_state`, and pass it in the input.
        link: https://locusagents.ai/concepts/checkpointers/
  - &needs-end {title: A graph needs an edge to END, harm: A run that never reaches END does not return.,
                remedy: Give the last node an edge to END.}
  - &low-limit
    title: The default step limit is low
    remedy: Raise the limit.
    for:
      langgraph-js:
        remedy: Raise `recursionLimit`, which is 25.
        link: https://docs.langchain.com/oss/javascript/langgraph/graph-api#recursion-limit
      agent-framework:
        remedy: Raise `max_iterations` of `WorkflowBuilder`, which is 100.
        link: https://learn.microsoft.com/en-us/agent-framework/concepts/workflows/builder-and-execution
  - &retries-all
    title: The default retry policy also retries a programming error
    for:
      locus:
        remedy: "There is none: a policy takes no list of exceptions. Catch in the node what must not be retried."
        link: https://locusagents.ai/concepts/multi-agent/graph/
      langgraph-js:
        remedy: Choose the errors to retry with `retryOn`.
        link: https://docs.langchain.com/oss/javascript/langgraph/fault-tolerance#retries
      llama-index-workflows:
        remedy: Give the policy a condition, such as `retry=retry_if_exception_type(ConnectionError)`.
        link: https://developers.llamaindex.ai/python/llamaagents/workflows/retry_steps/
      google-adk:
        remedy: List the exceptions to retry in `RetryConfig(exceptions=)`.
        link: https://adk.dev/graphs/retry/

claims:
  - id: last-write-wins
    group: state and reducers
    about: state
    equivalent:
      workflow: behaviours/last-write-wins
      answers:
        - {is: yes, when: {state: {x: 2}}}
        - {is: no, when: {state: {x: 1}}, harm: silent}
  - id: untouched-key
    group: state and reducers
    about: state
    equivalent:
      workflow: behaviours/untouched-key
      answers:
        - {is: yes, when: {state: {y: kept}}}
        - {is: no, when: {state: {y: (absent)}}, harm: silent}
  - id: empty-update
    group: state and reducers
    about: state
    equivalent:
      workflow: behaviours/empty-update
      answers:
        - {is: yes, when: {state: {x: 2}}}
  - id: null-update
    group: state and reducers
    about: state
    equivalent:
      workflow: behaviours/null-update
      answers:
        - {is: yes, when: {state: {x: null}}}
        - {is: no, when: {state: {x: 1}}, harm: silent}
  - id: append-reducer
    group: state and reducers
    about: reducers
    equivalent:
      workflow: behaviours/append-reducer
      answers:
        - {is: yes, when: {state: {log: [input, a, b]}}}
  - id: append-duplicates
    group: state and reducers
    about: reducers
    equivalent:
      workflow: behaviours/append-duplicates
      answers:
        - {is: yes, when: {state: {log: [same, same]}}}
        - {is: no, when: {state: {log: [same]}}, harm: silent}
  - id: add-reducer
    group: state and reducers
    about: reducers
    equivalent:
      workflow: behaviours/add-reducer
      answers:
        - {is: yes, when: {state: {total: 13}}}
  - id: merge-reducer
    group: state and reducers
    about: reducers
    equivalent:
      workflow: behaviours/merge-reducer
      answers:
        - {is: yes, when: {state: {seen: {start: 0, a: 1, last: b}}}}
  - id: undeclared-key
    group: state and reducers
    about: state
    equivalent:
      workflow: behaviours/undeclared-key
      answers:
        - {is: kept, when: {state: {extra: 2}}}
        - {is: dropped, when: {state: {extra: (absent)}}, harm: silent, cause: *undeclared}
        - {is: raises, when: {outcome: failed}}
  - id: undeclared-input
    group: state and reducers
    about: state
    equivalent:
      workflow: behaviours/undeclared-input
      answers:
        - {is: kept, when: {state: {extra: 2}}}
        - {is: dropped, when: {state: {extra: (absent)}}, harm: silent, cause: *undeclared}
        - {is: raises, when: {outcome: failed}}
  - id: sync-and-async-nodes
    group: state and reducers
    equivalent:
      workflow: behaviours/sync-and-async-nodes
      answers:
        - {is: yes, when: {state: {log: [a, b]}}}

  - id: route-on-state
    group: routing
    equivalent:
      workflow: behaviours/route-on-state
      answers:
        - {is: yes, when: {runs: {fresh: 1, stale: 0}}}
        - {is: no, when: {runs: {stale: 1}}, harm: silent}
  - id: route-to-end
    group: routing
    equivalent:
      workflow: behaviours/route-to-end
      answers:
        - {is: yes, when: {runs: {a: 1, b: 0}}}
        - {is: no, when: {runs: {b: 1}}, harm: silent}
  - id: route-from-start
    group: routing
    equivalent:
      workflow: behaviours/route-from-start
      answers:
        - {is: yes, when: {runs: {a: 1, b: 0}}}
        - {is: no node runs, when: {runs: {a: 0, b: 0}}, harm: silent, cause: *no-entry}
  - id: route-to-many
    group: routing
    equivalent:
      workflow: behaviours/route-to-many
      joined: true
      answers:
        - {is: yes, when: {runs: {b: 1, c: 1}}}
  - id: route-beside-edge
    group: routing
    equivalent:
      workflow: behaviours/route-beside-edge
      joined: true
      answers:
        - {is: yes, when: {runs: {always: 1, routed: 1}}}
        - {is: no, when: {runs: {always: 0, routed: 1}}, harm: silent, cause: *edge-ignored}
  - id: route-to-unknown-node
    group: routing
    equivalent:
      workflow: behaviours/route-to-unknown-node
      answers:
        - {is: rejected at build, when: {outcome: rejected}}
        - {is: raises, when: {outcome: failed}}
        - {is: the run ends, when: {outcome: completed}, harm: silent, cause: *unknown-route}
  - id: no-entry-edge
    group: routing
    equivalent:
      workflow: behaviours/no-entry-edge
      answers:
        - {is: rejected at build, when: {outcome: rejected}}
        - {is: raises, when: {outcome: failed}}
        - {is: no node runs, when: {runs: {a: 0}}, harm: silent, cause: *no-entry}
  - id: edge-to-unknown-node
    group: routing
    equivalent:
      workflow: behaviours/edge-to-unknown-node
      answers:
        - {is: rejected at build, when: {outcome: rejected}}
        - {is: raises, when: {outcome: failed}}
        - {is: the run ends, when: {outcome: completed}, harm: silent}
  - id: dead-end
    group: routing
    equivalent:
      workflow: behaviours/dead-end
      answers:
        - {is: yes, when: {runs: {b: 1}}}
        - {is: rejected at build, when: {outcome: rejected}, cause: *needs-end,
           causes: {pydantic-graph: *dead-end}}
  - id: cycle
    group: routing
    equivalent:
      workflow: behaviours/cycle
      answers:
        - {is: yes, when: {runs: {a: 3, b: 3}}}
  - id: goto-with-update
    group: routing
    equivalent:
      workflow: behaviours/goto-with-update
      answers:
        - {is: yes, when: {state: {log: [a, b]}}}
        - {is: no, when: {state: {log: [b]}}, harm: silent}
  - id: goto-beside-edge
    group: routing
    equivalent:
      workflow: behaviours/goto-beside-edge
      joined: true
      answers:
        - {is: yes, when: {runs: {always: 1, chosen: 1}}}
        - {is: no, when: {runs: {always: 0, chosen: 1}}, cause: *goto-replaces}
  - id: route-to-end-beside-edge
    group: routing
    equivalent:
      workflow: behaviours/route-to-end-beside-edge
      answers:
        - {is: yes, when: {runs: {c: 1}}}
        - {is: no, when: {runs: {c: 0}}, harm: silent, cause: *first-end, idiom: joined,
           causes: {locus: *edge-ignored}}
  - id: goto-end-beside-edge
    group: routing
    equivalent:
      workflow: behaviours/goto-end-beside-edge
      answers:
        - {is: yes, when: {runs: {c: 1}}}
        - {is: "no, the goto replaces it", when: {runs: {a: 1, b: 0}}, cause: *goto-replaces}
        - {is: no, when: {runs: {c: 0}}, harm: silent, cause: *first-end, idiom: joined}

  - id: fan-out
    group: parallelism and joins
    equivalent:
      workflow: behaviours/fan-out
      joined: true
      answers:
        - {is: yes, when: {state: {x: 1, y: 1}}}
  - id: parallel-writes
    group: parallelism and joins
    about: state
    equivalent:
      workflow: behaviours/parallel-writes
      joined: true
      answers:
        - {is: raises, when: {outcome: failed}}
        - {is: one write wins, when: {state: {x: 2}}, harm: silent, cause: *lost-write}
        - {is: one write wins, when: {state: {x: 1}}, harm: silent, cause: *lost-write}
  - id: parallel-appends
    group: parallelism and joins
    about: reducers
    equivalent:
      workflow: behaviours/parallel-appends
      joined: true
      answers:
        - {is: yes, when: {state: {log: [a, b, c]}}}
  - id: parallel-append-order
    group: parallelism and joins
    about: reducers
    equivalent:
      workflow: behaviours/parallel-append-order
      joined: true
      answers:
        - {is: by name, when: {state: {log: [a, b, c]}}}
        - {is: by edge, when: {state: {log: [c, a, b]}}}
        - {is: by finish time, when: {state: {log: [b, a, c]}}}
  - id: parallel-isolation
    group: parallelism and joins
    about: state
    equivalent:
      workflow: behaviours/parallel-isolation
      joined: true
      answers:
        - {is: no, when: {state: {y: 10}}}
        - {is: yes, when: {state: {y: 11}}, cause: *live-state}
  - id: next-step-sees-sibling
    group: parallelism and joins
    equivalent:
      workflow: behaviours/next-step-sees-sibling
      joined: true
      answers:
        - {is: yes, when: {state: {x: 1, y: 1}}}
        - {is: no, when: {state: {x: 1, y: 0}}, cause: *no-supersteps}
  - id: even-join
    group: parallelism and joins
    equivalent:
      workflow: behaviours/even-join
      joined: true
      answers:
        - {is: once, when: {runs: {j: 1}}}
        - {is: twice, when: {runs: {j: 2}}, cause: *each-arrival}
  - id: even-join-slow-node
    group: parallelism and joins
    equivalent:
      workflow: behaviours/even-join-slow-node
      joined: true
      answers:
        - {is: once, when: {runs: {j: 1}}}
        - {is: twice, when: {runs: {j: 2}}, cause: *each-arrival}
  - id: uneven-join
    group: parallelism and joins
    equivalent:
      workflow: behaviours/uneven-join
      joined: true
      answers:
        - {is: once, when: {runs: {b2: 1, j: 1}}}
        - {is: twice, when: {runs: {j: 2}}, cause: *each-arrival,
           causes: {langgraph: *each-superstep, langgraph-js: *each-superstep, locus: *each-superstep}}
  - id: uneven-join-open-end
    group: parallelism and joins
    says: Does a run end when its branches meet at a node with no edge to END?
    equivalent:
      workflow: behaviours/uneven-join-open-end
      answers:
        - {is: yes, when: {outcome: completed}}
        - {is: rejected at build, when: {outcome: rejected}, cause: *needs-end,
           causes: {pydantic-graph: *dead-end}}
        - {is: it waits until its timeout, when: {outcome: failed}, harm: loud, cause: *needs-end}
  - id: short-branch-ends
    group: parallelism and joins
    equivalent:
      workflow: behaviours/short-branch-ends
      answers:
        - {is: yes, when: {runs: {long3: 1}}}
        - {is: no, when: {runs: {long3: 0}}, harm: silent, cause: *first-end, idiom: joined}
  - id: explicit-join
    group: parallelism and joins
    equivalent:
      workflow: behaviours/explicit-join
      answers:
        - {is: yes, when: {runs: {j: 1}, state: {log: [a, b1, b2, j]}}}
        - {is: twice, when: {runs: {j: 2}}, harm: silent}
  - id: join-with-skipped-source
    group: parallelism and joins
    equivalent:
      workflow: behaviours/join-with-skipped-source
      answers:
        - {is: it never runs, when: {runs: {gate: 1, j: 0}}}
        - {is: it runs with what arrived, when: {runs: {j: 1}}, cause: *join-of-fork}
        - {is: raises, when: {outcome: failed}}
  - id: deferred-join
    group: parallelism and joins
    equivalent:
      workflow: behaviours/deferred-join
      answers:
        - {is: yes, when: {runs: {j: 1}, state: {log: [a, b1, b2, j]}}}
        - {is: it runs twice, when: {runs: {j: 2}}, harm: silent, cause: *defer-twice}

  - id: map
    group: map
    says: Do the results of a map reach the reducer?
    equivalent:
      workflow: behaviours/map
      answers:
        - {is: yes, when: {state: {results: [10, 20, 30]}}}
        - {is: no, when: {state: {results: []}}, harm: silent, cause: *map-results}
  - id: map-from-router
    group: map
    promises: {locus: *send-from-router}
    equivalent:
      workflow: behaviours/map-from-router
      answers:
        - {is: yes, when: {runs: {work: 3}}}
        - {is: raises, when: {outcome: failed}, harm: loud, cause: *router-sends}
  - id: map-order
    group: map
    equivalent:
      workflow: behaviours/map-order
      answers:
        - {is: yes, when: {state: {results: [30, 10, 20]}}}
        - {is: by finish time, when: {state: {results: [10, 20, 30]}}, cause: *finish-order}
        - {is: they bypass the reducer, when: {state: {results: []}}, harm: silent, cause: *map-results}
  - id: map-over-nothing
    group: map
    equivalent:
      workflow: behaviours/map-over-nothing
      answers:
        - {is: no, when: {runs: {collect: 0}}}
        - {is: yes, when: {runs: {collect: 1}}, cause: *empty-map}
  - id: map-item-fails
    group: map
    equivalent:
      workflow: behaviours/map-item-fails
      answers:
        - {is: an error, when: {outcome: failed}}
        - {is: swallowed, when: {outcome: completed}, harm: silent, cause: *swallowed,
           causes: {locus: *map-results}}
  - id: goto-from-map-item
    group: map
    equivalent:
      workflow: behaviours/goto-from-map-item
      answers:
        - {is: yes, when: {runs: {chosen: 1}}}
        - {is: no, when: {runs: {work: 1, chosen: 0}}, harm: silent, cause: *map-results-no-idiom}

  - id: node-raises
    group: errors and retry
    equivalent:
      workflow: behaviours/node-raises
      answers:
        - {is: yes, when: {outcome: failed}}
        - {is: swallowed, when: {outcome: completed}, harm: silent, cause: *swallowed}
  - id: failure-after-end
    group: errors and retry
    equivalent:
      workflow: behaviours/failure-after-end
      answers:
        - {is: yes, when: {outcome: failed}}
        - {is: no, when: {outcome: completed}, harm: silent, cause: *first-end, idiom: joined,
           causes: {locus: *swallowed}}
  - id: parallel-node-raises
    group: errors and retry
    equivalent:
      workflow: behaviours/parallel-node-raises
      joined: true
      answers:
        - {is: no, when: {outcome: failed, runs: {b2: 0}}}
        - {is: yes, when: {outcome: failed, runs: {b2: 1}}}
        - {is: yes, when: {runs: {b2: 1}}}
  - id: router-raises
    group: errors and retry
    equivalent:
      workflow: behaviours/router-raises
      answers:
        - {is: yes, when: {outcome: failed}}
        - {is: swallowed, when: {outcome: completed}, harm: silent, cause: *swallowed}
  - id: no-retry-by-default
    group: errors and retry
    equivalent:
      workflow: behaviours/no-retry-by-default
      answers:
        - {is: yes, when: {outcome: failed, runs: {a: 1}}}
        - {is: yes, when: {runs: {a: 1}}}
        - {is: it is retried, when: {runs: {a: 2}}}
  - id: retry-connection-error
    group: errors and retry
    equivalent:
      workflow: behaviours/retry-connection-error
      answers:
        - {is: yes, when: {runs: {a: 3}, state: {x: 1}}}
        - {is: no, when: {outcome: failed}, harm: loud}
  - id: retry-value-error
    group: errors and retry
    equivalent:
      workflow: behaviours/retry-value-error
      answers:
        - {is: no, when: {outcome: failed, runs: {a: 1}}}
        - {is: yes, when: {runs: {a: 3}}, cause: *retries-all}
  - id: retry-exhausted
    group: errors and retry
    equivalent:
      workflow: behaviours/retry-exhausted
      answers:
        - {is: an error, when: {outcome: failed, runs: {a: 3}}}
        - {is: swallowed, when: {runs: {a: 3}}, harm: silent, cause: *swallowed}

  - id: limit-not-reached
    group: limits
    equivalent:
      workflow: behaviours/limit-not-reached
      answers:
        - {is: yes, when: {state: {x: 3}}}
  - id: limit-exceeded
    group: limits
    equivalent:
      workflow: behaviours/limit-exceeded
      answers:
        - {is: yes, when: {outcome: failed}}
        - {is: no, when: {state: {x: 5}}, harm: silent, cause: *silent-limit}
  - id: default-limit-30
    group: limits
    equivalent:
      workflow: behaviours/default-limit-30
      answers:
        - {is: yes, when: {state: {x: 30}}}
        - {is: raises, when: {outcome: failed}, cause: *low-limit}
        - {is: it stops early, when: {outcome: completed}, harm: silent, cause: *silent-limit}
  - id: default-limit-150
    group: limits
    equivalent:
      workflow: behaviours/default-limit-150
      answers:
        - {is: yes, when: {state: {x: 150}}}
        - {is: raises, when: {outcome: failed}, cause: *low-limit}
        - {is: it stops early, when: {outcome: completed}, harm: silent, cause: *silent-limit}

  - id: cache-hit
    group: cache
    equivalent:
      workflow: behaviours/cache-hit
      answers:
        - {is: yes, when: {runs: {a: 1}, state: {y: 1}}}
        - {is: no, when: {runs: {a: 2}}}
  - id: cache-miss
    group: cache
    equivalent:
      workflow: behaviours/cache-miss
      answers:
        - {is: yes, when: {state: {y: 6}}}
        - {is: no, when: {runs: {a: 1}}, harm: silent}
  - id: cache-across-graphs
    group: cache
    equivalent:
      workflow: behaviours/cache-across-graphs
      answers:
        - {is: yes, when: {state: {x: 2}}}
        - {is: no, when: {state: {x: 1}}, harm: silent, cause: *shared-cache}

  - id: subgraph
    group: subgraphs
    about: subgraph
    equivalent:
      workflow: behaviours/subgraph
      answers:
        - {is: yes, when: {state: {x: 22}}}
  - id: subgraph-append
    group: subgraphs
    about: reducers
    equivalent:
      workflow: behaviours/subgraph-append
      answers:
        - {is: no, when: {state: {log: [a, inner]}}}
        - {is: yes, when: {state: {log: [a, a, inner]}}, harm: silent, cause: *repeated-items,
           causes: {locus: *subgraph-state}}
  - id: subgraph-private-key
    group: subgraphs
    about: subgraph
    equivalent:
      workflow: behaviours/subgraph-private-key
      answers:
        - {is: yes, when: {state: {x: 1, scratch: (absent)}}}
        - {is: no, when: {state: {scratch: 2}}, cause: *one-state, causes: {locus: *subgraph-state}}
  - id: subgraph-raises
    group: subgraphs
    equivalent:
      workflow: behaviours/subgraph-raises
      answers:
        - {is: yes, when: {outcome: failed, runs: {after: 0}}}
        - {is: no, when: {runs: {after: 1}}, harm: silent, cause: *subgraph-outcome,
           causes: {locus: *subgraph-state}}
  - id: subgraph-pauses
    group: subgraphs
    equivalent:
      workflow: behaviours/subgraph-pauses
      answers:
        - {is: yes, when: {outcome: paused, runs: {after: 0}}}
        - {is: no, when: {runs: {after: 1}}, harm: silent, cause: *pause-ignored,
           causes: {locus: *subgraph-state-no-idiom}}
  - id: subgraph-pauses-before
    group: subgraphs
    equivalent:
      workflow: behaviours/subgraph-pauses-before
      answers:
        - {is: yes, when: {outcome: paused, runs: {after: 0}}}
        - {is: no, when: {runs: {after: 1}}, harm: silent, cause: *pause-ignored,
           causes: {locus: *subgraph-state-no-idiom}}

  - id: pause-inside
    group: pause and resume
    about: pause-inside
    equivalent:
      workflow: behaviours/pause-inside
      answers:
        - {is: yes, when: {outcome: paused, runs: {b: 0}}}
        - {is: no, when: {runs: {b: 1}}, harm: silent}
  - id: resume-with-answer
    group: pause and resume
    equivalent:
      workflow: behaviours/resume-with-answer
      answers:
        - {is: "yes, and it runs again",
           when: {steps: [outcome: paused], state: {answer: approved}, runs: {review: 2}}}
        - {is: "yes, and it starts only then",
           when: {steps: [{outcome: paused, runs: {review: 0}}], state: {answer: approved}, runs: {review: 1}}}
        - {is: "yes, to a second handler",
           when: {steps: [outcome: paused], state: {answer: approved}, runs: {review: 1}}}
  - id: resume-sync-node
    group: pause and resume
    equivalent:
      workflow: behaviours/resume-sync-node
      answers:
        - {is: yes, when: {steps: [outcome: paused], state: {answer: approved}}}
        - {is: it pauses again, when: {steps: [outcome: paused], outcome: paused}, harm: silent, cause: *sync-resume}
  - id: resume-with-false
    group: pause and resume
    equivalent:
      workflow: behaviours/resume-with-false
      answers:
        - {is: yes, when: {steps: [outcome: paused], state: {answer: false}}}
        - {is: it pauses again, when: {steps: [outcome: paused], outcome: paused}, harm: silent}
  - id: resume-twice
    group: pause and resume
    about: [resume, file-store]  # where the caller keeps the snapshots, its choice of one decides
    equivalent:
      workflow: behaviours/resume-twice
      answers:
        - {is: nothing,
           when: {steps: [outcome: paused, outcome: completed], state: {answer: first}, runs: {a: 1, b: 1}}}
        - {is: raises, when: {steps: [outcome: paused, outcome: completed], outcome: failed}}
        - {is: it starts over,
           when: {steps: [outcome: paused, outcome: completed], outcome: paused, runs: {a: 2}}, harm: silent, cause: *second-resume}
        - {is: the answer is replaced,
           when: {steps: [outcome: paused, outcome: completed], state: {answer: second}}, harm: silent, cause: *second-resume}
  - id: two-pauses
    group: pause and resume
    equivalent:
      workflow: behaviours/two-pauses
      answers:
        - {is: yes, when: {steps: [outcome: paused, outcome: paused], state: {first: one, second: two}}}
  - id: pause-before
    group: pause and resume
    equivalent:
      workflow: behaviours/pause-before
      answers:
        - {is: yes, when: {steps: [{outcome: paused, runs: {b: 0}}], runs: {b: 1}}}
        - {is: no, when: {steps: [runs: {b: 1}]}, harm: silent, cause: *pause-ignored}
  - id: pause-before-first-node
    group: pause and resume
    equivalent:
      workflow: behaviours/pause-before-first-node
      answers:
        - {is: yes, when: {steps: [{outcome: paused, runs: {a: 0}}]}}
        - {is: no, when: {steps: [runs: {a: 1}]}, harm: silent, cause: *pause-ignored,
           causes: {burr: *first-action}}
  - id: pause-after
    group: pause and resume
    equivalent:
      workflow: behaviours/pause-after
      answers:
        - {is: yes, when: {steps: [{outcome: paused, state: {log: [a]}, runs: {b: 0}}], state: {log: [a, b]}}}
        - {is: raises, when: {steps: [outcome: failed], outcome: failed}, harm: loud, cause: *pause-after-raises}
  - id: pause-after-route
    group: pause and resume
    equivalent:
      workflow: behaviours/pause-after-route
      answers:
        - {is: yes, when: {steps: [outcome: paused], state: {n: 2}}}
        - {is: no, when: {steps: [outcome: paused], outcome: paused}, cause: *always-halts}
        - {is: raises, when: {steps: [outcome: failed], outcome: failed}, harm: loud, cause: *pause-after-raises}
  - id: pause-beside-branch
    group: pause and resume
    equivalent:
      workflow: behaviours/pause-beside-branch
      joined: true
      answers:
        - {is: yes, when: {steps: [outcome: paused], state: {log: [b1, b2]}}}
        - {is: no, when: {steps: [outcome: paused], runs: {b2: 0}}, harm: silent, cause: *sibling-dropped}
  - id: pause-beside-end
    group: pause and resume
    equivalent:
      workflow: behaviours/pause-beside-end
      answers:
        - {is: yes, when: {outcome: paused}}
        - {is: no, when: {outcome: completed}, harm: silent, cause: *first-end, idiom: joined}
  - id: pause-reached-twice
    group: pause and resume
    equivalent:
      workflow: behaviours/pause-reached-twice
      answers:
        - {is: "once for each branch, in turn", when: {steps: [outcome: paused], outcome: paused}}
        - {is: "once, and a branch is lost", when: {steps: [outcome: paused], state: {x: 0}, runs: {a: 1}},
           harm: silent, cause: *sibling-dropped}
        - {is: once, when: {steps: [outcome: paused], runs: {c: 1}}}
        - {is: "once for each branch, together", when: {steps: [{outcome: paused, runs: {review: 2}}]}}
  - id: pause-before-beside-branch
    group: pause and resume
    equivalent:
      workflow: behaviours/pause-before-beside-branch
      joined: true
      answers:
        - {is: yes, when: {steps: [outcome: paused], state: {log: [held, sibling]}}}
        - {is: no, when: {steps: [outcome: paused], runs: {sibling: 0}}, harm: silent, cause: *sibling-dropped}
  - id: resume-sees-sibling
    group: pause and resume
    equivalent:
      workflow: behaviours/resume-sees-sibling
      joined: true
      answers:
        - {is: no, when: {steps: [outcome: paused], state: {y: 10}}}
        - {is: yes, when: {steps: [outcome: paused], state: {y: 11}}, cause: *live-state}
  - id: sibling-of-paused-writer
    group: pause and resume
    equivalent:
      workflow: behaviours/sibling-of-paused-writer
      joined: true
      answers:
        - {is: no, when: {steps: [outcome: paused], state: {x: 1, y: 1}}}
        - {is: yes, when: {steps: [outcome: paused], state: {y: 2}}}
        - {is: its own write is lost, when: {steps: [outcome: paused], state: {y: 0}}, harm: silent,
           cause: *sibling-dropped}
  - id: parallel-writes-one-held
    group: pause and resume
    about: state
    equivalent:
      workflow: behaviours/parallel-writes-one-held
      joined: true
      answers:
        - {is: raises, when: {steps: [outcome: paused], outcome: failed}}
        - {is: the held node wins, when: {steps: [outcome: paused], state: {x: 1}, runs: {sibling: 1}},
           harm: silent, cause: *lost-write}
        - {is: the other never runs, when: {steps: [outcome: paused], runs: {sibling: 0}}, harm: silent,
           cause: *sibling-dropped}
  - id: next-step-beside-held-writer
    group: pause and resume
    equivalent:
      workflow: behaviours/next-step-beside-held-writer
      joined: true
      answers:
        - {is: yes, when: {steps: [outcome: paused], state: {y: 2}}}
        - {is: no, when: {steps: [outcome: paused], state: {y: 1}}, cause: *no-supersteps}
        - {is: it never runs, when: {steps: [outcome: paused], runs: {next: 0}}, harm: silent,
           cause: *sibling-dropped}
  - id: pause-before-map-item
    group: pause and resume
    equivalent:
      workflow: behaviours/pause-before-map-item
      answers:
        - {is: yes, when: {outcome: paused, runs: {work: 0}}}
        - {is: no, when: {runs: {work: 2}}, harm: silent, cause: *pause-ignored,
           causes: {locus: *map-results-no-idiom}}
  - id: pause-in-map-items
    group: pause and resume
    equivalent:
      workflow: behaviours/pause-in-map-items
      answers:
        - {is: yes, when: {outcome: paused}}
        - {is: no, when: {outcome: completed}, harm: silent, cause: *pause-ignored,
           causes: {locus: *map-results-no-idiom}}
  - id: null-across-pause
    group: pause and resume
    equivalent:
      workflow: behaviours/null-across-pause
      answers:
        - {is: yes, when: {steps: [outcome: paused], state: {empty: null}}}
        - {is: no, when: {steps: [outcome: paused], state: {empty: (absent)}}, harm: silent}
  - id: edit-while-paused
    group: pause and resume
    equivalent:
      workflow: behaviours/edit-while-paused
      answers:
        - {is: yes, when: {steps: [outcome: paused], state: {y: 5}}}
        - {is: no, when: {steps: [outcome: paused], state: {y: 1}}, harm: silent}
  - id: second-run-on-thread
    group: pause and resume
    equivalent:
      workflow: behaviours/second-run-on-thread
      answers:
        - {is: yes, when: {state: {log: [a, again, a]}}}
        - {is: no, when: {state: {log: [again, a]}}, cause: *fresh-run}

  - id: stream-values
    group: streaming
    equivalent:
      workflow: behaviours/stream-values
      answers:
        - {is: "the input, then each new state", when: {events: [x: 0, x: 1, x: 2]}}
        - {is: each new state, when: {events: [x: 1, x: 2]}}
  - id: stream-values-by-node
    group: streaming
    promises: {locus: *state-after-node}
    equivalent:
      workflow: behaviours/stream-values-by-node
      answers:
        - {is: yes, when: {events: [{node: a, state: {x: 1}}, {node: b, state: {x: 2}}]}}
        - {is: no, when: {events: [{node: a, state: {x: 0}}, {node: b, state: {x: 1}}]}, harm: silent,
           cause: *stale-stream}
  - id: stream-updates
    group: streaming
    about: stream-updates
    equivalent:
      workflow: behaviours/stream-updates
      answers:
        - {is: yes, when: {events: [{node: a, update: {x: 1}}, {node: b, update: {x: 2}}]}}
  - id: stream-updates-async
    group: streaming
    about: stream-updates
    equivalent:
      workflow: behaviours/stream-updates-async
      answers:
        - {is: yes, when: {events: [{node: a, update: {x: 1}}, {node: b, update: {x: 2}}]}}
        - {is: no, when: {outcome: completed}, harm: silent, cause: *astream-mode}
  - id: stream-nodes
    group: streaming
    equivalent:
      workflow: behaviours/stream-nodes
      answers:
        - {is: yes, when: {events: [a, b]}}
  - id: stream-custom
    group: streaming
    equivalent:
      workflow: behaviours/stream-custom
      answers:
        - {is: yes, when: {events: [first, progress: 2]}}
        - {is: the stream is empty, when: {events: []}, harm: silent}
  - id: stream-pause
    group: streaming
    about: pause-inside
    equivalent:
      workflow: behaviours/stream-pause
      answers:
        - {is: yes, when: {outcome: paused}}
        - {is: no, when: {runs: {b: 0}}, harm: silent, cause: *stream-hides-pause}
  - id: stream-pause-before
    group: streaming
    equivalent:
      workflow: behaviours/stream-pause-before
      answers:
        - {is: yes, when: {outcome: paused}}
        - {is: no, when: {runs: {b: 0}}, harm: silent, cause: *stream-hides-pause}
  - id: stream-error
    group: streaming
    equivalent:
      workflow: behaviours/stream-error
      answers:
        - {is: yes, when: {outcome: failed}}
        - {is: swallowed, when: {outcome: completed}, harm: silent, cause: *swallowed}

  - id: tasks-in-sequence
    group: functional API
    equivalent:
      workflow: behaviours/tasks-in-sequence
      answers:
        - {is: yes, when: {state: {x: 2}}}
  - id: tasks-in-parallel
    group: functional API
    equivalent:
      workflow: behaviours/tasks-in-parallel
      answers:
        - {is: yes, when: {state: {log: [a, b, c]}}}
  - id: task-raises
    group: functional API
    equivalent:
      workflow: behaviours/task-raises
      answers:
        - {is: yes, when: {outcome: failed}}
        - {is: swallowed, when: {outcome: completed}, harm: silent, cause: *swallowed}
  - id: task-retry
    group: functional API
    equivalent:
      workflow: behaviours/task-retry
      answers:
        - {is: yes, when: {runs: {a: 3}, state: {x: 1}}}
        - {is: no, when: {outcome: failed}, harm: loud}
  - id: task-retry-value-error
    group: functional API
    equivalent:
      workflow: behaviours/task-retry-value-error
      answers:
        - {is: no, when: {outcome: failed, runs: {a: 1}}}
        - {is: yes, when: {runs: {a: 2}}, cause: *retries-all}
  - id: task-cache
    group: functional API
    equivalent:
      workflow: behaviours/task-cache
      answers:
        - {is: yes, when: {runs: {a: 1}}}
        - {is: no, when: {runs: {a: 2}}}
  - id: task-pause
    group: functional API
    equivalent:
      workflow: behaviours/task-pause
      answers:
        - {is: yes, when: {steps: [outcome: paused], state: {answer: approved}, runs: {a: 1}}}
        - {is: no, when: {steps: [outcome: paused], runs: {a: 2}}, harm: silent}
