title: Do two graphs keep separate cache entries for nodes with the same name and input?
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
