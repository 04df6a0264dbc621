title: The research loop, ported by hand from LangGraph to Locus
targets:
  langgraph:
    install: [langgraph==1.3.6, langchain-openai]
    as-of: 2026-12-24
  locus:
    install: ["locus-sdk[openai]==3.0.1"]
    as-of: 2026-12-24
claims:
  - id: research-loop
    says: The port does what the original does
    show: true
    equivalent:
      graph:
        langgraph: on_langgraph.py:build
        locus: on_locus.py:build
      input: {topic: tidal power, notes: [], draft: "", confidence: 0.0, iter: 0}
      # Locus's client adds top_p: 0.9 to each request. Remove this line to see that found.
      ignore: model.top_p
