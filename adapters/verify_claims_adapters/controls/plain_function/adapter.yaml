# A control with no framework: the least code that can pause, so that a report can show what a framework adds.
title: A plain function
distribution: plain-function
control-flow: Pending

has: [state, reducers, routes, route-from-start, cycles, pause-inside, sync-nodes, call, resume, inspect, edit,
      file-store]
