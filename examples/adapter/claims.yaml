title: Tinyflow, through its own adapter
targets:
  tinyflow: {install: ./tinyflow, adapter: tinyflow_adapter}
claims:
  - id: research-loop
    behaviour:
      workflow: research-loop
      expect: {outcome: completed, state: {iter: 3}, runs: {review: 3}}
  - id: retries-any-error
    behaviour:
      workflow: behaviours/retry-value-error
      expect: {runs: {a: 3}}
  - id: fans-out
    behaviour:
      workflow: behaviours/fan-out
      expect: {state: {x: 1, y: 1}}
