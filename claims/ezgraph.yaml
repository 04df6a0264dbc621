title: EZGraph against direct LangGraph.js, by one application written twice
# The counts of the demo, and `counted-reduction`, have never run against it, so if one is refuted, suspect the claim first.
# The article does not name the commit that it counted. Three counts pin 844412b, and the others wait for
# `--target ezgraph=FOLDER@COMMIT`.
targets:
  langgraph-js: {install: "@langchain/langgraph@1.7.5", as-of: 2026-12-24}
  ezgraph:
    checkout: ezgraph-demo
    optional: true
    hint: Clone github.com/picoflowio/ezgraph-demo, check out 844412b, and give --target ezgraph=FOLDER

definitions:
  page: &page https://github.com/picoflowio/ezgraph-demo
  figures: &of-figures {group: arithmetic, source: *page}
  demo: &of-demo {group: counts, source: *page, target: ezgraph}
  direct: &direct src/graphs/quote-langgraph/quote-langgraph.ts
  nodes: &nodes src/graphs/quote-graph/nodes/*.node.ts
  layered-files: &layered [src/graphs/quote-graph/quote-graph.ts, src/graphs/quote-graph/quote-graph.state.ts, *nodes]
  # The files kept changing, and the article does not say which commit it counted.
  matching: &matching {commit: unknown, lines: raw}

claims:
  - id: native-interrupts
    says: Direct LangGraph has native mid-execution interrupts
    group: LangGraph.js
    source: *page
    target: langgraph-js
    behaviour:
      workflow: behaviours/resume-with-answer
      expect:
        steps: [{outcome: paused, runs: {review: 1, b: 0}}]
        outcome: completed
        state: {answer: approved, log: [a, b]}

  - {<<: *of-figures, id: ezgraph-sum, says: The EZGraph files come to 617 lines,
     arithmetic: 49 + 66 + 81 + 110 + 79 + 71 + 161 = 617}
  - {<<: *of-figures, id: direct-sum, says: The direct files come to 1283 lines, arithmetic: 980 + 83 + 177 + 43 = 1283}
  - {<<: *of-figures, id: lines-more, says: That is 666 more, arithmetic: 1283 - 617 = 666}
  - {<<: *of-figures, id: graph-reduction, says: The graph code is 51.9% less, arithmetic: (1283 - 617) / 1283 = 51.9%}
  - {<<: *of-figures, id: controller-reduction, says: The controller is 36.5% less, arithmetic: (74 - 47) / 74 = 36.5%}
  - {<<: *of-figures, id: ezgraph-both, says: With its controller EZGraph has 664 lines, arithmetic: 617 + 47 = 664}
  - {<<: *of-figures, id: direct-both, says: The direct version has 1357, arithmetic: 1283 + 74 = 1357}
  - {<<: *of-figures, id: both-reduction, says: Together they are 51.1% less, arithmetic: (1357 - 664) / 1357 = 51.1%}
  - {<<: *of-figures, id: raw-reduction, says: In raw lines they are 41.8% less, arithmetic: (1588 - 924) / 1588 = 41.8%}

  - <<: *of-demo
    id: session-store-lines
    count: {files: src/graphs/quote-langgraph/quote-session-store.ts, commit: 844412b, expect: 177}
  - <<: *of-demo
    id: types-lines
    count: {files: src/graphs/quote-langgraph/quote-types.ts, commit: 844412b, expect: 43}
  - <<: *of-demo
    id: direct-state-lines
    count: {files: src/graphs/quote-langgraph/quote-langgraph.state.ts, commit: 844412b, expect: 83}

  - <<: *of-demo
    id: ezgraph-lines
    says: The EZGraph version's graph code has 617 lines
    count:
      files: *layered
      commit: unknown
      expect: 617
      each: {quote-graph.ts: 49, quote-graph.state.ts: 66, driver.node.ts: 81, vehicle.node.ts: 110,
             history.node.ts: 79, coverage.node.ts: 71, quote.node.ts: 161}
  - <<: *of-demo
    id: direct-lines
    says: The direct version's graph code has 1283 lines
    count:
      files:
        - *direct
        - &state src/graphs/quote-langgraph/quote-langgraph.state.ts
        - &store src/graphs/quote-langgraph/quote-session-store.ts
        - &types src/graphs/quote-langgraph/quote-types.ts
      commit: unknown
      expect: 1283
      each: {quote-langgraph.ts: 980}
  - <<: *of-demo
    id: counted-reduction
    says: As counted, the graph code is 51.9% less
    arithmetic:
      of: (direct - layered) / direct
      given: {direct: direct-lines, layered: ezgraph-lines}
      expect: 51.9%

  - <<: *of-demo
    id: ezgraph-controller-lines
    count: {files: &controller src/controllers/ai-controller.ts, commit: unknown, expect: 47}
  - <<: *of-demo
    id: direct-controller-lines
    count: {files: &direct-controller src/controllers/ai-langgraph-controller.ts, commit: unknown, expect: 74}
  - <<: *of-demo
    id: ezgraph-raw-lines
    says: With its controller, the EZGraph version has 924 raw lines
    count:
      files: [src/graphs/quote-graph/quote-graph.ts, src/graphs/quote-graph/quote-graph.state.ts, *nodes, *controller]
      lines: raw
      commit: unknown
      expect: 924
  - <<: *of-demo
    id: direct-raw-lines
    says: With its controller, the direct version has 1588 raw lines
    count: {files: [*direct, *state, *store, *types, *direct-controller], lines: raw, commit: unknown, expect: 1588}

  - <<: *of-demo
    id: direct-parses-arguments
    count: {<<: *matching, files: *direct, text: Schema.parse(call.args), expect: 8}
  - <<: *of-demo
    id: direct-compares-tool-names
    count: {<<: *matching, files: *direct, pattern: 'call\.name [=!]==', expect: 14}
  - <<: *of-demo
    id: direct-routes-by-hand
    count: {<<: *matching, files: *direct, text: 'route: "', expect: 16}
  - <<: *of-demo
    id: ezgraph-does-none-of-those
    says: The EZGraph version parses no arguments, compares no tool names and writes no route by hand
    count:
      <<: *matching
      files: *layered
      pattern: 'Schema\.parse\(call\.args\)|call\.name [=!]==|route: "'
      expect: 0
  - <<: *of-demo
    id: ezgraph-tools
    count: {<<: *matching, files: *nodes, text: "@Tool(", expect: 8}

  - <<: *of-demo
    id: edits-to-add-a-stage
    says: Adding a stage takes 5 edits with EZGraph, and 14 without
    manual: What counts as one edit is a judgement.
