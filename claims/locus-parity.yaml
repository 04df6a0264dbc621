title: Locus as a replacement for LangGraph
targets:
  langgraph: {install: langgraph==1.3.6, as-of: 2026-12-24}
  locus: {install: locus-sdk==0.2.0b19, as-of: 2026-12-24}

definitions:
  page: &page https://github.com/oracle-samples/locus/blob/main/docs/concepts/multi-agent/graph.md
  compiled: &compiled |
    from locus.multiagent import END, START, StateGraph

    builder = StateGraph()
    builder.add_node("a", lambda state: {"x": 1})
    builder.add_edge(START, "a")
    builder.add_edge("a", END)
    graph = builder.compile()

claims:
  - id: state-graph
    says: StateGraph takes a pydantic model as `state_schema=`
    source: *page
    target: locus
    snippet: |
      from locus.multiagent import StateGraph
      from pydantic import BaseModel

      class State(BaseModel):
          x: int = 0

      assert StateGraph(state_schema=State).state_schema is State

  - id: control-flow
    says: Send, Command and interrupt are there, as in LangGraph
    target: locus
    import: [locus.core.send:Send, locus.core.command:Command, locus.core.interrupt:interrupt]

  - id: functional-api
    says: There is a functional API, with entrypoint and task
    target: locus
    import: [locus.multiagent.functional:entrypoint, locus.multiagent.functional:task]

  - id: node-policies
    says: There are retry and cache policies for nodes
    source: *page
    target: locus
    import: [locus.multiagent.graph:RetryPolicy, locus.multiagent.graph:CachePolicy]

  - id: drawing
    says: A graph can be drawn as Mermaid and as text
    target: locus
    import: [locus.multiagent.visualize:draw_mermaid, locus.multiagent.visualize:draw_ascii]

  - id: graph-config
    says: GraphConfig takes pauses before and after nodes, and a checkpointer
    target: locus
    shape:
      of: locus.multiagent.graph:GraphConfig
      accepts: [interrupt_before, interrupt_after, checkpointer]

  - id: stream-modes
    says: StreamMode has values, updates, nodes and custom
    target: locus
    shape:
      of: locus.multiagent.graph:StreamMode
      members: [values, updates, nodes, custom]

  - id: reducers
    says: Reducers can be declared on the state's model
    target: locus
    import: [locus.core.reducers:Reducer, locus.core.reducers:extract_reducers_from_model]

  - id: run-sync
    says: A compiled graph has `run_sync`, as Locus's guide to StateGraph shows
    source: *page
    target: locus
    shape: {setup: *compiled, of: graph, has: run_sync}

  - id: get-mermaid
    says: A compiled graph has `get_mermaid`, as Locus's guide to StateGraph shows
    source: *page
    target: locus
    shape: {setup: *compiled, of: graph, has: get_mermaid}

  - id: invoke
    says: A compiled graph has `invoke`, as LangGraph's does
    source: LangGraph's `CompiledStateGraph.invoke`
    target: locus
    shape: {setup: *compiled, of: graph, has: invoke}

  - id: draw-mermaid
    says: "`get_graph()` returns something with `draw_mermaid`, as LangGraph's does"
    source: LangGraph's `CompiledStateGraph.get_graph`
    target: locus
    shape: {setup: *compiled, of: graph.get_graph(), has: draw_mermaid}

  - id: research-loop
    says: The research loop does the same on both
    show: true
    equivalent: {workflow: research-loop}
