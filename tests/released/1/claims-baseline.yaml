# Findings that are known, and do not fail the run. `verify-claims check --update-baseline` adds
# and removes entries. It keeps your reasons, links, comments and other keys.
format: 1
known:
  - pack: stored
    claim: import
    target: langgraph
    id: 9a4bab9652db
    from: stored.claims.yaml
    message: '`langgraph.types` has no `Sent`; the nearest name is `Send`'
    reason: ''
    link: ''
  - pack: stored
    claim: shape
    target: langgraph
    id: fab3edc027a5
    from: stored.claims.yaml
    message: '`langgraph.types.RetryPolicy` has no `pause`'
    reason: ''
    link: ''
  - pack: stored
    claim: shape
    target: langgraph
    id: e42b1b0e4454
    from: stored.claims.yaml
    message: '`langgraph.types.RetryPolicy` has `jitter`'
    reason: ''
    link: ''
  - pack: stored
    claim: shape
    target: langgraph
    id: d7578faa1b22
    from: stored.claims.yaml
    message: '`langgraph.types.RetryPolicy` does not accept `backoff=`; the nearest keyword is `backoff_factor`'
    reason: ''
    link: ''
  - pack: stored
    claim: snippet
    target: langgraph
    id: 2a67b770ffce
    from: stored.claims.yaml
    message: line 1 raises AssertionError
    reason: ''
    link: ''
  - pack: stored
    claim: docs
    target: langgraph
    id: c47c5de1225a
    from: stored.claims.yaml
    message: '`StateGraph` has no `add_vertex`; did you mean `add_edge`?'
    reason: ''
    link: ''
  - pack: stored
    claim: stream
    target: langgraph
    id: 7a50fda2ef3f
    from: stored.claims.yaml
    message: the stream mode `nodes` delivers no event
    reason: ''
    link: ''
  - pack: stored
    claim: behaviour
    target: locus
    id: 49a3bdccc2b9
    from: stored.claims.yaml
    message: 'j runs once; expected: j runs twice'
    reason: ''
    link: ''
  - pack: stored
    claim: equivalent
    target: locus
    id: 2d080488466e
    from: stored.claims.yaml
    message: log is ["a", "b1", "j", "b2"], and j runs once; on langgraph, log is ["a", "b1", "b2", "j", "j"], and j runs twice
    reason: ''
    link: ''
  - pack: stored
    claim: durability
    target: langgraph
    id: e0a154291041
    from: stored.claims.yaml
    message: 'NOT SAFE: 2 attempts, 2 receipts. Cure: a sink keyed by action id (shown: 2 attempts, 1 receipt)'
    reason: ''
    link: ''
  - pack: stored
    claim: own-graph
    target: langgraph
    id: aed84b4d0868
    from: stored.claims.yaml
    message: 'n is 42; expected: n is 41'
    reason: ''
    link: ''
  - pack: stored
    claim: arithmetic
    target: langgraph
    id: aee50eb41293
    from: stored.claims.yaml
    message: 2 * 3 is 6, not 7
    reason: ''
    link: ''
  - pack: stored
    claim: command
    target: langgraph
    id: 66c8dc67b7ec
    from: stored.claims.yaml
    message: exit status 4; expected exit status 0
    reason: ''
    link: ''
