title: Does another graph's node of the same name and input get its own result?
state:
  x: {default: 0}
nodes:
  a: {set: {x: 1}, cache: true}
edges:
  - START -> a -> END
steps:
  - run
  - run: {}
    workflow:
      state:
        x: {default: 0}
      nodes:
        a: {set: {x: 2}, cache: true}
      edges:
        - START -> a -> END
