title: ReactiveGraph's "Competitive Proof", against LangGraph
# The claims about LangGraph and the arithmetic run anywhere. One is refuted: LangGraph's cache does hit on a fresh thread.
# The claims about ReactiveGraph have never run against it. They follow its published source and tests, so if one is
# refuted, suspect the claim first.
targets:
  langgraph: {install: langgraph==1.2.11, as-of: 2026-12-24}
  reactivegraph:
    optional: true
    hint: >-
      Install python/reactivegraph and python/reactivechain of github.com/from000/reactive-graph, with langgraph,
      in a virtual environment, and give --target reactivegraph=VENV
  reactivegraph-driver:
    checkout: reactive-graph
    optional: true
    hint: >-
      Build the Node driver in a clone of github.com/from000/reactive-graph, and give
      --target reactivegraph-driver=FOLDER beside --target reactivegraph=VENV

definitions:
  page: &page https://github.com/from000/reactive-graph/blob/main/docs/competitive-proof.md
  langgraph: &of-langgraph {group: LangGraph, source: *page, target: langgraph}
  figures: &of-figures {group: arithmetic, source: *page}
  system: &of-system {group: ReactiveGraph, source: *page, target: reactivegraph}
  driver: &of-driver {group: ReactiveGraph, source: *page, target: reactivegraph-driver}
  one-changed: &one-changed {workflow: bench/few-changed, size: 1000}
  # Without its Node driver, ReactiveGraph's own count includes the tasks that it skips.
  counted: &counted |
    from reactivegraph import ReactiveGraph

    def tasks_run(*, declare_reads):
        """In the second of two runs of 1000 independent tasks, with one field changed."""
        calls = []

        def double(i):
            def task(state):
                calls.append(i)
                return {f"y{i}": state[f"x{i}"] * 2}
            return task

        def declare(builder):
            for i in range(1000):
                reads = (f"x{i}",) if declare_reads else ()
                builder.task(f"n{i}", kind="pure", fn=double(i), on=("run",), reads=reads, writes=(f"y{i}",))

        graph, values = ReactiveGraph.build(declare), {f"x{i}": i for i in range(1000)}
        graph.invoke("run", values)
        calls.clear()
        values = values | {"x0": -1}
        state = graph.invoke("run", values)
        assert all(state[f"y{i}"] == values[f"x{i}"] * 2 for i in range(1000)), "the output is wrong"
        return len(calls)
  with-driver: &with-driver
    uses: reactivegraph
    files: {driven.py: {from: reactivegraph/driven.py}}
    no-verdict: [1]

claims:
  - <<: *of-langgraph
    id: no-cache-runs-all
    says: Of 1000 independent nodes with one field changed, LangGraph runs 1000 with no cache
    benchmark: {<<: *one-changed, cache: none, nodes: 1000}

  - <<: *of-langgraph
    id: key-func-runs-one
    says: With a `key_func` for each node, it runs 1
    benchmark: {<<: *one-changed, cache: key, against: {cache: none}, nodes: 1}

  - <<: *of-langgraph
    id: default-policy-runs-all
    says: With the default cache policy, it runs 1000
    benchmark: {<<: *one-changed, cache: default, nodes: 1000}

  - <<: *of-langgraph
    id: same-input-reruns
    says: With no cache, LangGraph reruns every node on the same input
    benchmark: {workflow: bench/same-input, size: 100, nodes: 100}

  - <<: *of-langgraph
    id: changed-chain-reruns
    says: With no cache, LangGraph reruns every node of a fully changed chain
    benchmark: {workflow: bench/no-gain, size: 100, nodes: 100}

  - <<: *of-langgraph
    id: fresh-thread-never-hits
    says: On a fresh thread, LangGraph's cache can never hit
    behaviour:
      workflow:
        cache: default
        state: {x: {default: 0}, y: {default: 0}}
        nodes: {a: {compute: {y: x + 1}}}
        edges: [START -> a -> END]
      # `inspect` gives the graph a checkpointer, so that the two threads are real ones.
      steps: [run, {run: {}, thread: fresh}, {inspect: null, thread: fresh}]
      expect: {runs: {a: 2}}

  - <<: *of-langgraph
    id: skipping-needs-configuration
    says: >-
      Skipping needs explicit configuration for each node. Beside a `key_func`, an `input_schema` for each
      is a second way
    benchmark: {<<: *one-changed, cache: input, against: {cache: none}, nodes: 1}

  - <<: *of-figures
    id: about-9-times
    says: 2278 ms against 257 ms is about 9 times
    arithmetic: {of: 2278 / 257, expect: 9, tolerance: 10%}

  - <<: *of-figures
    id: about-1500-times
    says: 3969 ms against 2.5 ms is about 1500 times (its table gives 16.4 ms where its prose gives 2.5)
    arithmetic: {of: 3969 / 2.5, expect: 1500, tolerance: 10%}

  - <<: *of-system
    id: explains-itself
    says: A graph can explain its runs, skips, invalidations and conflicts
    shape:
      of: reactivegraph:ReactiveGraph
      has: [explain_run, why_skipped, why_invalidated, explain_conflict, export_trace, cost_saved]

  - <<: *of-system
    id: importer
    says: "`reactivechain` exports `inspect_langgraph` and `import_langgraph`"
    import: [reactivechain:inspect_langgraph, reactivechain:import_langgraph]

  - <<: *of-system
    id: no-langchain
    says: "`reactivechain` does not depend on LangChain"
    snippet:
      setup: |
        from importlib.metadata import requires
        declared = requires("reactivechain") or []
      code: |
        needed = [name for name in declared if "extra ==" not in name and name.lower().startswith("langchain")]
        assert not needed, f"it requires {needed}"

  - <<: *of-system
    id: declared-reads-run-one
    says: With declared reads, it runs 1 task of 1000
    snippet: {setup: *counted, code: print(tasks_run(declare_reads=True)), output: 1}

  - <<: *of-system
    id: no-reads-run-all
    says: With no declared reads, it runs 1000
    snippet: {setup: *counted, code: print(tasks_run(declare_reads=False)), output: 1000}

  - <<: *of-system
    id: conditional-edges-unsupported
    says: Its importer reports conditional edges as unsupported
    snippet:
      setup: |
        from typing import TypedDict
        from langgraph.graph import END, START, StateGraph

        builder = StateGraph(TypedDict("State", {"x": int}))
        builder.add_node("a", lambda state: {"x": 1})
        builder.add_edge(START, "a")
        builder.add_conditional_edges("a", lambda state: END)
      code: |
        from reactivechain import inspect_langgraph

        report = inspect_langgraph(builder)
        assert not report["supported"] and "conditional_edges" in report["unsupported"], report

  - <<: *of-driver
    id: effect-skipped-after-restart
    says: A confirmed effect is skipped after a restart
    command:
      <<: *with-driver
      run: [$reactivegraph, driven.py, $target, restart]
      expect: {json: {effects: 1}}

  - <<: *of-driver
    id: parallel-writes-rejected
    says: Parallel writes to one path are rejected, with an explanation
    command:
      <<: *with-driver
      run: [$reactivegraph, driven.py, $target, conflict]
      expect: {json: {rejected: true, explained: [left, right]}}

  - <<: *of-system
    id: architectural-lead
    says: ReactiveGraph has an architectural lead
    manual: It is a judgement, with no measure.
