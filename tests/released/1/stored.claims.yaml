title: One refuted claim of each kind
targets:
  langgraph: {install: langgraph==1.3.6, as-of: 2026-12-24}
  locus: {install: locus-sdk==3.0.1, as-of: 2026-12-24}
claims:
  - {id: import, target: langgraph, import: [langgraph.types:Send, langgraph.types:Sent]}
  - id: shape
    target: langgraph
    shape: {of: langgraph.types:RetryPolicy, has: [pause], lacks: [jitter], accepts: [backoff]}
  - {id: snippet, target: langgraph, snippet: assert 1 + 1 == 3}
  - {id: docs, target: langgraph, docs: page.md}
  - {id: stream, target: langgraph, stream: {modes: [values, nodes]}}
  - id: behaviour
    target: locus
    behaviour: {workflow: join.yaml, expect: {outcome: completed, runs: {j: 2}}}
  - {id: equivalent, equivalent: {workflow: join.yaml}}
  - id: durability
    target: langgraph
    behaviour:
      workflow:
        state: {receipt: {}}
        nodes: {pay: {effect: {id: pay, into: receipt}}}
        edges: [START -> pay -> END]
      durability: sync
      steps: [{run: {}, kill: {after-effect: pay}}, retry]
      expect: {safe: [effect-happens-once]}
  - id: own-graph
    target: langgraph
    behaviour: {graph: "app.py:build", steps: [{n: 21}], expect: {state: {n: 41}}}
  - {id: arithmetic, target: langgraph, arithmetic: 2 * 3 = 7}
  - {id: command, target: langgraph, command: {run: [$python, -c, exit(4)], expect: {exit: 0}}}
  - {id: by-eye, target: langgraph, manual: a matter of taste}
