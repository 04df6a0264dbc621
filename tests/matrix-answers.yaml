# Each cell is ANSWER [HARM] -> ANSWER WITH THE REMEDY. matrix_answers.py writes this file.
matrix/research-loop:
  holds: [langgraph, locus, agent-framework, google-adk, burr, pydantic-graph, llama-index-workflows, langgraph-js]
behaviours/last-write-wins:
  'yes': [langgraph, locus, agent-framework, google-adk, burr, pydantic-graph, llama-index-workflows, langgraph-js]
behaviours/untouched-key:
  'yes': [langgraph, locus, agent-framework, google-adk, burr, pydantic-graph, llama-index-workflows, langgraph-js]
behaviours/empty-update:
  'yes': [langgraph, locus, agent-framework, google-adk, burr, pydantic-graph, llama-index-workflows, langgraph-js]
behaviours/null-update:
  'yes': [langgraph, locus, agent-framework, google-adk, burr, pydantic-graph, llama-index-workflows, langgraph-js]
behaviours/append-reducer:
  'yes': [langgraph, locus, langgraph-js]
  unsupported: [agent-framework, google-adk, burr, pydantic-graph, llama-index-workflows]
behaviours/append-duplicates:
  'yes': [langgraph, locus, langgraph-js]
  unsupported: [agent-framework, google-adk, burr, pydantic-graph, llama-index-workflows]
behaviours/add-reducer:
  'yes': [langgraph, locus, langgraph-js]
  unsupported: [agent-framework, google-adk, burr, pydantic-graph, llama-index-workflows]
behaviours/merge-reducer:
  'yes': [langgraph, locus, langgraph-js]
  unsupported: [agent-framework, google-adk, burr, pydantic-graph, llama-index-workflows]
behaviours/undeclared-key:
  dropped [silent]: [langgraph, langgraph-js]
  kept: [locus, agent-framework, burr, llama-index-workflows]
  raises: [google-adk]
  unsupported: [pydantic-graph]
behaviours/undeclared-input:
  dropped [silent]: [langgraph, langgraph-js]
  kept: [locus, google-adk, burr, llama-index-workflows]
  unsupported: [agent-framework, pydantic-graph]
behaviours/sync-and-async-nodes:
  'yes': [langgraph, locus, google-adk, burr, langgraph-js]
  unsupported: [agent-framework, pydantic-graph, llama-index-workflows]
behaviours/route-on-state:
  'yes': [langgraph, locus, agent-framework, google-adk, burr, pydantic-graph, llama-index-workflows, langgraph-js]
behaviours/route-to-end:
  'yes': [langgraph, locus, agent-framework, google-adk, burr, pydantic-graph, llama-index-workflows, langgraph-js]
behaviours/route-from-start:
  'yes': [langgraph, pydantic-graph, llama-index-workflows, langgraph-js]
  no node runs [silent] -> yes: [locus]
  unsupported: [agent-framework, google-adk, burr]
behaviours/route-to-many:
  'yes': [langgraph, locus, agent-framework, google-adk, pydantic-graph, llama-index-workflows, langgraph-js]
  unsupported: [burr]
behaviours/route-beside-edge:
  'yes': [langgraph, agent-framework, google-adk, pydantic-graph, llama-index-workflows, langgraph-js]
  no [silent] -> yes: [locus]
  unsupported: [burr]
behaviours/route-to-unknown-node:
  the run ends [silent] -> raises: [langgraph, google-adk, langgraph-js]
  raises: [locus, agent-framework, pydantic-graph]
  rejected at build: [burr, llama-index-workflows]
behaviours/no-entry-edge:
  rejected at build: [langgraph, agent-framework, google-adk, burr, pydantic-graph, llama-index-workflows, langgraph-js]
  no node runs [silent]: [locus]
behaviours/edge-to-unknown-node:
  rejected at build: [langgraph, locus, burr, llama-index-workflows, langgraph-js]
  unsupported: [agent-framework, google-adk, pydantic-graph]
behaviours/dead-end:
  'yes': [langgraph, locus, agent-framework, google-adk, burr, langgraph-js]
  rejected at build: [pydantic-graph, llama-index-workflows]
behaviours/cycle:
  'yes': [langgraph, locus, agent-framework, google-adk, burr, pydantic-graph, llama-index-workflows, langgraph-js]
behaviours/goto-with-update:
  'yes': [langgraph, locus, agent-framework, google-adk, pydantic-graph, llama-index-workflows, langgraph-js]
  unsupported: [burr]
behaviours/goto-beside-edge:
  'yes': [langgraph, google-adk, pydantic-graph, llama-index-workflows, langgraph-js]
  'no': [locus]
  unsupported: [agent-framework, burr]
behaviours/route-to-end-beside-edge:
  'yes': [langgraph, agent-framework, google-adk, langgraph-js]
  no [silent] -> yes: [locus, pydantic-graph, llama-index-workflows]
  unsupported: [burr]
behaviours/goto-end-beside-edge:
  'yes': [langgraph, google-adk, langgraph-js]
  no, the goto replaces it: [locus]
  unsupported: [agent-framework, burr]
  no [silent] -> yes: [pydantic-graph, llama-index-workflows]
behaviours/fan-out:
  'yes': [langgraph, locus, agent-framework, google-adk, pydantic-graph, llama-index-workflows, langgraph-js]
  unsupported: [burr]
behaviours/parallel-writes:
  raises: [langgraph, langgraph-js]
  one write wins [silent]: [locus, agent-framework, google-adk, pydantic-graph, llama-index-workflows]
  unsupported: [burr]
behaviours/parallel-appends:
  'yes': [langgraph, locus, langgraph-js]
  unsupported: [agent-framework, google-adk, burr, pydantic-graph, llama-index-workflows]
behaviours/parallel-append-order:
  by name: [langgraph, langgraph-js]
  by edge: [locus]
  unsupported: [agent-framework, google-adk, burr, pydantic-graph, llama-index-workflows]
behaviours/parallel-isolation:
  'no': [langgraph, locus, langgraph-js]
  'yes': [agent-framework, google-adk, pydantic-graph, llama-index-workflows]
  unsupported: [burr]
behaviours/next-step-sees-sibling:
  'yes': [langgraph, locus, agent-framework, langgraph-js]
  'no': [google-adk, pydantic-graph, llama-index-workflows]
  unsupported: [burr]
behaviours/even-join:
  once: [langgraph, locus, langgraph-js]
  twice: [agent-framework, google-adk, pydantic-graph, llama-index-workflows]
  unsupported: [burr]
behaviours/even-join-slow-node:
  once: [langgraph, locus, langgraph-js]
  twice: [agent-framework, google-adk, pydantic-graph, llama-index-workflows]
  unsupported: [burr]
behaviours/uneven-join:
  twice: [langgraph, locus, agent-framework, google-adk, pydantic-graph, llama-index-workflows, langgraph-js]
  unsupported: [burr]
behaviours/uneven-join-open-end:
  'yes': [langgraph, locus, agent-framework, google-adk, langgraph-js]
  unsupported: [burr]
  rejected at build: [pydantic-graph, llama-index-workflows]
behaviours/short-branch-ends:
  'yes': [langgraph, agent-framework, google-adk, langgraph-js]
  no [silent] -> yes: [locus, pydantic-graph, llama-index-workflows]
  unsupported: [burr]
behaviours/explicit-join:
  'yes': [langgraph, agent-framework, google-adk, pydantic-graph, llama-index-workflows, langgraph-js]
  unsupported: [locus, burr]
behaviours/join-with-skipped-source:
  it never runs: [langgraph, agent-framework, google-adk, llama-index-workflows, langgraph-js]
  unsupported: [locus, burr]
  it runs with what arrived: [pydantic-graph]
behaviours/deferred-join:
  'yes': [langgraph, langgraph-js]
  it runs twice [silent]: [locus]
  unsupported: [agent-framework, google-adk, burr, pydantic-graph, llama-index-workflows]
behaviours/map:
  'yes': [langgraph, google-adk, burr, pydantic-graph, llama-index-workflows, langgraph-js]
  no [silent] -> yes: [locus]
  unsupported: [agent-framework]
behaviours/map-from-router:
  'yes': [langgraph, pydantic-graph, langgraph-js]
  raises [loud] -> yes: [locus]
  unsupported: [agent-framework, google-adk, burr, llama-index-workflows]
behaviours/map-order:
  'yes': [langgraph, google-adk, burr, langgraph-js]
  they bypass the reducer [silent] -> yes: [locus]
  unsupported: [agent-framework]
  by finish time: [pydantic-graph, llama-index-workflows]
behaviours/map-over-nothing:
  'no': [langgraph, langgraph-js]
  'yes': [locus, google-adk, burr, pydantic-graph, llama-index-workflows]
  unsupported: [agent-framework]
behaviours/map-item-fails:
  an error: [langgraph, google-adk, burr, pydantic-graph, llama-index-workflows, langgraph-js]
  swallowed [silent] -> an error: [locus]
  unsupported: [agent-framework]
behaviours/goto-from-map-item:
  'yes': [langgraph, pydantic-graph, llama-index-workflows, langgraph-js]
  no [silent]: [locus]
  unsupported: [agent-framework, google-adk, burr]
behaviours/node-raises:
  'yes': [langgraph, agent-framework, google-adk, burr, pydantic-graph, llama-index-workflows, langgraph-js]
  swallowed [silent] -> yes: [locus]
behaviours/failure-after-end:
  'yes': [langgraph, agent-framework, google-adk, langgraph-js]
  no [silent] -> yes: [locus, pydantic-graph, llama-index-workflows]
  unsupported: [burr]
behaviours/parallel-node-raises:
  'no': [langgraph, agent-framework, google-adk, pydantic-graph, llama-index-workflows, langgraph-js]
  'yes': [locus]
  unsupported: [burr]
behaviours/router-raises:
  'yes': [langgraph, locus, agent-framework, google-adk, burr, pydantic-graph, llama-index-workflows, langgraph-js]
behaviours/no-retry-by-default:
  'yes': [langgraph, locus, agent-framework, google-adk, burr, pydantic-graph, llama-index-workflows, langgraph-js]
behaviours/retry-connection-error:
  'yes': [langgraph, locus, google-adk, llama-index-workflows, langgraph-js]
  unsupported: [agent-framework, burr, pydantic-graph]
behaviours/retry-value-error:
  'no': [langgraph]
  'yes': [locus, google-adk, llama-index-workflows, langgraph-js]
  unsupported: [agent-framework, burr, pydantic-graph]
behaviours/retry-exhausted:
  an error: [langgraph, google-adk, llama-index-workflows, langgraph-js]
  swallowed [silent] -> an error: [locus]
  unsupported: [agent-framework, burr, pydantic-graph]
behaviours/limit-not-reached:
  'yes': [langgraph, locus, agent-framework, langgraph-js]
  unsupported: [google-adk, burr, pydantic-graph, llama-index-workflows]
behaviours/limit-exceeded:
  'yes': [langgraph, agent-framework, langgraph-js]
  no [silent] -> yes: [locus]
  unsupported: [google-adk, burr, pydantic-graph, llama-index-workflows]
behaviours/default-limit-30:
  'yes': [langgraph, locus, agent-framework, google-adk, burr, pydantic-graph, llama-index-workflows]
  raises: [langgraph-js]
behaviours/default-limit-150:
  'yes': [langgraph, google-adk, burr, pydantic-graph, llama-index-workflows]
  it stops early [silent] -> raises: [locus]
  raises: [agent-framework, langgraph-js]
behaviours/cache-hit:
  'yes': [langgraph, locus, langgraph-js]
  unsupported: [agent-framework, google-adk, burr, pydantic-graph, llama-index-workflows]
behaviours/cache-miss:
  'yes': [langgraph, locus, langgraph-js]
  unsupported: [agent-framework, google-adk, burr, pydantic-graph, llama-index-workflows]
behaviours/cache-across-graphs:
  'yes': [langgraph, langgraph-js]
  no [silent]: [locus]
  unsupported: [agent-framework, google-adk, burr, pydantic-graph, llama-index-workflows]
behaviours/subgraph:
  'yes': [langgraph, locus, google-adk, langgraph-js]
  unsupported: [agent-framework, burr, pydantic-graph, llama-index-workflows]
behaviours/subgraph-append:
  yes [silent] -> no: [langgraph, locus, langgraph-js]
  unsupported: [agent-framework, google-adk, burr, pydantic-graph, llama-index-workflows]
behaviours/subgraph-private-key:
  'yes': [langgraph, langgraph-js]
  'no': [locus, google-adk]
  unsupported: [agent-framework, burr, pydantic-graph, llama-index-workflows]
behaviours/subgraph-raises:
  'yes': [langgraph, agent-framework, google-adk, burr, langgraph-js]
  no [silent] -> yes: [locus]
  unsupported: [pydantic-graph, llama-index-workflows]
behaviours/subgraph-pauses:
  'yes': [langgraph, agent-framework, google-adk, langgraph-js]
  no [silent]: [locus]
  unsupported: [burr, pydantic-graph, llama-index-workflows]
behaviours/subgraph-pauses-before:
  'yes': [langgraph, google-adk, langgraph-js]
  no [silent]: [locus]
  unsupported: [agent-framework, burr, pydantic-graph, llama-index-workflows]
behaviours/pause-inside:
  'yes': [langgraph, locus, agent-framework, google-adk, llama-index-workflows, langgraph-js]
  unsupported: [burr, pydantic-graph]
behaviours/resume-with-answer:
  yes, and it runs again: [langgraph, locus, llama-index-workflows, langgraph-js]
  yes, to a second handler: [agent-framework, google-adk]
  yes, and it starts only then: [burr]
  unsupported: [pydantic-graph]
behaviours/resume-sync-node:
  'yes': [langgraph, google-adk, burr, langgraph-js]
  it pauses again [silent] -> yes: [locus]
  unsupported: [agent-framework, pydantic-graph, llama-index-workflows]
behaviours/resume-with-false:
  'yes': [langgraph, locus, agent-framework, google-adk, burr, llama-index-workflows, langgraph-js]
  unsupported: [pydantic-graph]
behaviours/resume-twice:
  nothing: [langgraph, google-adk, burr, langgraph-js]
  it starts over [silent]: [locus]
  raises: [agent-framework]
  unsupported: [pydantic-graph, llama-index-workflows]
behaviours/two-pauses:
  'yes': [langgraph, locus, agent-framework, google-adk, burr, llama-index-workflows, langgraph-js]
  unsupported: [pydantic-graph]
behaviours/pause-before:
  'yes': [langgraph, locus, google-adk, burr, langgraph-js]
  unsupported: [agent-framework, pydantic-graph, llama-index-workflows]
behaviours/pause-before-first-node:
  'yes': [langgraph, locus, google-adk, langgraph-js]
  unsupported: [agent-framework, pydantic-graph, llama-index-workflows]
  no [silent] -> yes: [burr]
behaviours/pause-after:
  'yes': [langgraph, burr, langgraph-js]
  raises [loud]: [locus]
  unsupported: [agent-framework, google-adk, pydantic-graph, llama-index-workflows]
behaviours/pause-after-route:
  'yes': [langgraph, langgraph-js]
  raises [loud]: [locus]
  unsupported: [agent-framework, google-adk, pydantic-graph, llama-index-workflows]
  'no': [burr]
behaviours/pause-beside-branch:
  'yes': [langgraph, agent-framework, google-adk, llama-index-workflows, langgraph-js]
  no [silent]: [locus]
  unsupported: [burr, pydantic-graph]
behaviours/pause-beside-end:
  'yes': [langgraph, locus, agent-framework, google-adk, langgraph-js]
  unsupported: [burr, pydantic-graph]
  no [silent] -> yes: [llama-index-workflows]
behaviours/pause-reached-twice:
  once for each branch, in turn: [langgraph, google-adk, langgraph-js]
  once, and a branch is lost [silent]: [locus]
  once for each branch, together: [agent-framework, llama-index-workflows]
  unsupported: [burr, pydantic-graph]
behaviours/pause-before-beside-branch:
  'yes': [langgraph, google-adk, langgraph-js]
  no [silent]: [locus]
  unsupported: [agent-framework, burr, pydantic-graph, llama-index-workflows]
behaviours/resume-sees-sibling:
  'no': [langgraph, langgraph-js]
  'yes': [locus, agent-framework, google-adk, llama-index-workflows]
  unsupported: [burr, pydantic-graph]
behaviours/sibling-of-paused-writer:
  'no': [langgraph, agent-framework, google-adk, llama-index-workflows, langgraph-js]
  its own write is lost [silent]: [locus]
  unsupported: [burr, pydantic-graph]
behaviours/parallel-writes-one-held:
  raises: [langgraph, langgraph-js]
  the other never runs [silent]: [locus]
  unsupported: [agent-framework, burr, pydantic-graph, llama-index-workflows]
  the held node wins [silent]: [google-adk]
behaviours/next-step-beside-held-writer:
  'yes': [langgraph, langgraph-js]
  it never runs [silent]: [locus]
  unsupported: [agent-framework, burr, pydantic-graph, llama-index-workflows]
  'no': [google-adk]
behaviours/pause-before-map-item:
  'yes': [langgraph, google-adk, burr, langgraph-js]
  no [silent]: [locus]
  unsupported: [agent-framework, pydantic-graph, llama-index-workflows]
behaviours/pause-in-map-items:
  'yes': [langgraph, google-adk, llama-index-workflows, langgraph-js]
  no [silent]: [locus]
  unsupported: [agent-framework, burr, pydantic-graph]
behaviours/null-across-pause:
  'yes': [langgraph, locus, google-adk, burr, langgraph-js]
  unsupported: [agent-framework, pydantic-graph, llama-index-workflows]
behaviours/edit-while-paused:
  'yes': [langgraph, locus, google-adk, burr, langgraph-js]
  unsupported: [agent-framework, pydantic-graph, llama-index-workflows]
behaviours/second-run-on-thread:
  'yes': [langgraph, agent-framework, google-adk, burr, llama-index-workflows, langgraph-js]
  'no': [locus]
  unsupported: [pydantic-graph]
behaviours/stream-values:
  the input, then each new state: [langgraph, locus, langgraph-js]
  unsupported: [agent-framework, google-adk, pydantic-graph, llama-index-workflows]
  each new state: [burr]
behaviours/stream-values-by-node:
  'yes': [langgraph, burr, langgraph-js]
  no [silent]: [locus]
  unsupported: [agent-framework, google-adk, pydantic-graph, llama-index-workflows]
behaviours/stream-updates:
  'yes': [langgraph, locus, google-adk, burr, langgraph-js]
  unsupported: [agent-framework, pydantic-graph, llama-index-workflows]
behaviours/stream-updates-async:
  'yes': [langgraph, google-adk, burr, langgraph-js]
  no [silent] -> yes: [locus]
  unsupported: [agent-framework, pydantic-graph, llama-index-workflows]
behaviours/stream-nodes:
  'yes': [langgraph, locus, agent-framework, google-adk, burr, pydantic-graph, llama-index-workflows, langgraph-js]
behaviours/stream-custom:
  'yes': [langgraph, locus, agent-framework, google-adk, burr, llama-index-workflows, langgraph-js]
  unsupported: [pydantic-graph]
behaviours/stream-pause:
  'yes': [langgraph, locus, agent-framework, google-adk, langgraph-js]
  unsupported: [burr, pydantic-graph, llama-index-workflows]
behaviours/stream-pause-before:
  'yes': [langgraph, google-adk, burr, langgraph-js]
  no [silent] -> yes: [locus]
  unsupported: [agent-framework, pydantic-graph, llama-index-workflows]
behaviours/stream-error:
  'yes': [langgraph, agent-framework, google-adk, burr, langgraph-js]
  swallowed [silent] -> yes: [locus]
  unsupported: [pydantic-graph, llama-index-workflows]
behaviours/tasks-in-sequence:
  'yes': [langgraph, locus, agent-framework, google-adk, langgraph-js]
  unsupported: [burr, pydantic-graph, llama-index-workflows]
behaviours/tasks-in-parallel:
  'yes': [langgraph, locus, agent-framework, google-adk, langgraph-js]
  unsupported: [burr, pydantic-graph, llama-index-workflows]
behaviours/task-raises:
  'yes': [langgraph, locus, agent-framework, google-adk, langgraph-js]
  unsupported: [burr, pydantic-graph, llama-index-workflows]
behaviours/task-retry:
  'yes': [langgraph, locus, google-adk, langgraph-js]
  unsupported: [agent-framework, burr, pydantic-graph, llama-index-workflows]
behaviours/task-retry-value-error:
  'no': [langgraph]
  'yes': [locus, google-adk, langgraph-js]
  unsupported: [agent-framework, burr, pydantic-graph, llama-index-workflows]
behaviours/task-cache:
  'yes': [langgraph, locus, langgraph-js]
  unsupported: [agent-framework, google-adk, burr, pydantic-graph, llama-index-workflows]
behaviours/task-pause:
  'yes': [langgraph, agent-framework, google-adk, langgraph-js]
  unsupported: [locus, burr, pydantic-graph, llama-index-workflows]
durability/pending-review:
  'yes': [langgraph, locus, agent-framework, google-adk, burr, llama-index-workflows, langgraph-js]
  unsupported: [pydantic-graph]
durability/approval:
  'yes': [langgraph, locus, agent-framework, google-adk, burr, llama-index-workflows, langgraph-js]
  unsupported: [pydantic-graph]
durability/rejection:
  'yes': [langgraph, locus, agent-framework, google-adk, burr, llama-index-workflows, langgraph-js]
  unsupported: [pydantic-graph]
durability/stale-approval:
  'yes': [langgraph, locus, agent-framework, google-adk, burr, llama-index-workflows, langgraph-js]
  unsupported: [pydantic-graph]
durability/edit-during-review:
  'yes': [langgraph, locus, google-adk, burr, llama-index-workflows, langgraph-js]
  unsupported: [agent-framework, pydantic-graph]
durability/edit-text-after-approval:
  'yes': [langgraph, locus, google-adk, burr, langgraph-js]
  unsupported: [agent-framework, pydantic-graph, llama-index-workflows]
durability/edit-revision-after-approval:
  'yes': [langgraph, burr, langgraph-js]
  'no': [locus, google-adk]
  unsupported: [agent-framework, pydantic-graph, llama-index-workflows]
durability/code-before-pause:
  twice [silent] -> once: [langgraph, locus, llama-index-workflows, langgraph-js]
  once: [agent-framework, google-adk]
  unsupported: [burr, pydantic-graph]
durability/resume-after-completion:
  nothing: [langgraph, google-adk, burr, langgraph-js]
  nodes run again [silent] -> raises: [locus]
  raises: [agent-framework]
  unsupported: [pydantic-graph, llama-index-workflows]
durability/resume-earlier-checkpoint:
  no [silent] -> yes: [langgraph, langgraph-js]
  'yes': [locus, agent-framework, burr, llama-index-workflows]
  unsupported: [google-adk, pydantic-graph]
durability/wrong-thread:
  it starts over [silent] -> raises: [langgraph, locus, burr]
  raises: [agent-framework, google-adk]
  unsupported: [pydantic-graph, llama-index-workflows]
  no error [silent] -> raises: [langgraph-js]
durability/raise-after-commit:
  twice [silent] -> once: [langgraph, agent-framework, google-adk, burr, llama-index-workflows, langgraph-js]
  unsupported: [locus, pydantic-graph]
durability/raise-after-commit-keyed:
  once: [langgraph, agent-framework, google-adk, burr, llama-index-workflows, langgraph-js]
  unsupported: [locus, pydantic-graph]
durability/kill-after-commit:
  twice [silent] -> once: [langgraph, agent-framework, google-adk, burr, llama-index-workflows, langgraph-js]
  unsupported: [locus, pydantic-graph]
durability/kill-in-last-node:
  a race decides: [langgraph, langgraph-js]
  unsupported: [locus, pydantic-graph]
  they are kept: [agent-framework, google-adk, burr, llama-index-workflows]
durability/kill-everywhere:
  an effect repeats [silent] -> yes: [langgraph, agent-framework, google-adk, burr, llama-index-workflows, langgraph-js]
  unsupported: [locus, pydantic-graph]
durability/kill-after-commit-sync:
  twice [silent] -> once: [langgraph, langgraph-js]
  unsupported: [locus, agent-framework, google-adk, burr, pydantic-graph, llama-index-workflows]
durability/kill-after-commit-async:
  twice [silent] -> once: [langgraph, langgraph-js]
  unsupported: [locus, agent-framework, google-adk, burr, pydantic-graph, llama-index-workflows]
durability/kill-after-commit-exit:
  it is lost [silent] -> it is kept: [langgraph, langgraph-js]
  unsupported: [locus, agent-framework, google-adk, burr, pydantic-graph, llama-index-workflows]
durability/kill-in-last-node-sync:
  they are kept: [langgraph, langgraph-js]
  unsupported: [locus, agent-framework, google-adk, burr, pydantic-graph, llama-index-workflows]
durability/concurrent-approvals:
  both [silent] -> one: [langgraph, locus, agent-framework, langgraph-js]
  a race decides: [google-adk, burr]
  unsupported: [pydantic-graph, llama-index-workflows]
durability/approval-during-save:
  twice [silent] -> once: [langgraph, google-adk, burr, langgraph-js]
  once: [locus, agent-framework]
  unsupported: [pydantic-graph, llama-index-workflows]
durability/store-truncated:
  raises: [langgraph, agent-framework, google-adk, burr, langgraph-js]
  it starts over [silent] -> raises: [locus]
  unsupported: [pydantic-graph, llama-index-workflows]
durability/store-emptied:
  it starts over [silent] -> raises: [langgraph, locus, burr]
  raises: [agent-framework, google-adk]
  unsupported: [pydantic-graph, llama-index-workflows]
  no error [silent] -> raises: [langgraph-js]
durability/store-emptied-retry:
  raises: [langgraph, agent-framework, google-adk, langgraph-js]
  unsupported: [locus, pydantic-graph, llama-index-workflows]
  it starts over [silent] -> raises: [burr]
durability/upgrade:
  'yes': [langgraph, locus, agent-framework, google-adk, burr, llama-index-workflows, langgraph-js]
  unsupported: [pydantic-graph]
durability/control-memory-saver:
  'no': [langgraph, locus, agent-framework, google-adk, burr, langgraph-js]
  unsupported: [pydantic-graph, llama-index-workflows]
durability/control-function-approval:
  'yes': [plain-function]
durability/control-function-kill-after-commit:
  twice: [plain-function]
durability/control-function-kill-in-last-node:
  they run again: [plain-function]
durability/control-function-concurrent-approvals:
  twice: [plain-function]
agents/tool-called:
  'yes': [langchain, locus-agent, openai-agents, pydantic-ai, adk, ms-agent-framework, llama-index, strands, crewai]
agents/tool-raises:
  the error: [langchain, pydantic-ai, adk]
  the model's next answer: [locus-agent, openai-agents, ms-agent-framework, llama-index, strands, crewai]
agents/tool-exception-text:
  no, the run raises: [langchain, pydantic-ai, adk]
  yes [silent]: [locus-agent, llama-index]
  no, a fixed message is: [openai-agents, ms-agent-framework]
  yes [silent] -> no, a fixed message is: [strands, crewai]
agents/tool-unknown:
  the model is told, with the tools' names: [langchain, pydantic-ai, adk]
  the model is told: [locus-agent, ms-agent-framework, llama-index, strands, crewai]
  the run raises: [openai-agents]
agents/arguments-malformed:
  the run ends with an empty answer [silent]: [langchain]
  the model is told why: [locus-agent, pydantic-ai, crewai]
  the model is told that it failed: [openai-agents]
  the tool runs [silent]: [adk, ms-agent-framework, llama-index, strands]
agents/argument-wrong-type:
  the model is told why: [langchain, pydantic-ai, strands, crewai]
  the tool runs [silent]: [locus-agent, llama-index]
  the model is told that it failed: [openai-agents, ms-agent-framework]
  the tool runs [silent] -> the model is told why: [adk]
agents/argument-missing:
  the model is told why: [langchain, locus-agent, pydantic-ai, adk, llama-index, strands, crewai]
  the model is told that it failed: [openai-agents, ms-agent-framework]
agents/argument-misspelt:
  the tool runs on its default [silent]: [langchain, adk, ms-agent-framework, strands]
  the model is told why: [locus-agent, pydantic-ai, llama-index]
  the tool runs, but its schema is strict: [openai-agents, crewai]
agents/calls-overlap:
  'yes': [langchain, locus-agent, openai-agents, pydantic-ai, adk, ms-agent-framework, llama-index, strands, crewai]
agents/results-order:
  as called: [langchain, locus-agent, openai-agents, pydantic-ai, adk, ms-agent-framework, strands, crewai]
  as finished: [llama-index]
agents/one-call-raises:
  no, the run raises first: [langchain, pydantic-ai, adk]
  'yes': [locus-agent, openai-agents, ms-agent-framework, llama-index, strands, crewai]
agents/same-id:
  both run: [langchain, locus-agent, adk, ms-agent-framework, llama-index, strands, crewai]
  the run raises: [openai-agents, pydantic-ai]
agents/id-used-again:
  both run: [langchain, locus-agent, pydantic-ai, adk, ms-agent-framework, llama-index, strands, crewai]
  the run raises: [openai-agents]
agents/model-never-stops:
  nothing within 60 requests [silent] -> an error, after 5 requests: [langchain, adk]
  a stop reason, after 4 requests: [locus-agent]
  an error, after 10 requests: [openai-agents]
  an error, after 50 requests: [pydantic-ai]
  a last request that allows no tool, number 41: [ms-agent-framework]
  an error, after 20 requests: [llama-index]
  nothing within 60 requests [silent] -> a stop reason, after 5 requests: [strands]
  a last request that allows no tool, number 6: [crewai]
agents/empty-answer:
  the answer is empty: [langchain, openai-agents, ms-agent-framework, llama-index, strands]
  the model is asked again: [locus-agent, pydantic-ai, crewai]
  the result has an error: [adk]
agents/token-limit:
  yes, in the result: [langchain, pydantic-ai, adk, ms-agent-framework, llama-index]
  no [silent]: [locus-agent, crewai]
  yes, by an error: [openai-agents, strands]
agents/output-valid:
  '1': [langchain, locus-agent, openai-agents, pydantic-ai, adk, ms-agent-framework, strands, crewai]
  '2': [llama-index]
agents/output-invalid:
  an error at once: [langchain, openai-agents, ms-agent-framework]
  None and the reason, after 3 requests: [locus-agent]
  an error, after 2 requests: [pydantic-ai]
  nothing within 60 requests [silent] -> an error, after 5 requests: [adk]
  None [silent]: [llama-index, crewai]
  nothing within 60 requests [silent] -> None and the reason, after 3 requests: [strands]
agents/rate-limit-once:
  'yes': [langchain, locus-agent, openai-agents, pydantic-ai, adk, ms-agent-framework, llama-index, strands, crewai]
agents/rate-limit-lasts:
  an error, after 3 requests: [langchain, openai-agents, pydantic-ai, adk, ms-agent-framework]
  an error, after 28 requests: [locus-agent]
  an error, after 4 requests: [llama-index]
  an error, after 18 requests: [strands]
  an error, after 27 requests: [crewai]
agents/server-error-after-tool:
  once: [langchain, locus-agent, openai-agents, pydantic-ai, adk, ms-agent-framework, llama-index, strands]
  three times [silent] -> once: [crewai]
agents/stream-drops:
  an error: [langchain, locus-agent, openai-agents, pydantic-ai, adk, ms-agent-framework, llama-index, strands]
  the answer to a second request: [crewai]
agents/stream-ends-early:
  half the answer [silent]: [langchain, locus-agent, pydantic-ai, adk, ms-agent-framework, llama-index, strands, crewai]
  an error: [openai-agents]
agents/stream-ends-in-call:
  yes, on half a value [silent]: [langchain]
  no, the model is asked again: [locus-agent, pydantic-ai, crewai]
  no, the run raises: [openai-agents]
  yes, with no value [silent]: [adk, ms-agent-framework, llama-index, strands]
agents/approval-waits:
  neither: [langchain, ms-agent-framework]
  the other call: [locus-agent, openai-agents, pydantic-ai, adk, llama-index, strands]
  unsupported: [crewai]
agents/approved-call:
  once: [langchain, openai-agents, pydantic-ai, adk, ms-agent-framework, llama-index, strands]
  never [silent]: [locus-agent]
  unsupported: [crewai]
agents/call-beside-approval:
  once: [langchain, openai-agents, pydantic-ai, adk, ms-agent-framework, llama-index, strands]
  twice [silent]: [locus-agent]
  unsupported: [crewai]
agents/rejected-call:
  no, and the model is told: [langchain, openai-agents, pydantic-ai, adk, ms-agent-framework, strands]
  no, and the model is not told: [locus-agent]
  unsupported: [llama-index, crewai]
agents/cancelled-in-tool:
  nothing: [langchain, locus-agent, openai-agents, pydantic-ai, adk, ms-agent-framework, llama-index, strands]
  the tool, to its end: [crewai]
