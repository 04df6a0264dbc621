# The answers of `verify-claims check agents`, as: ANSWER [HARM] -> ANSWER WITH THE REMEDY.
# A change fails test_agents_pack.py.
tool-called:
  'yes': [langchain, locus-agent, openai-agents, pydantic-ai, adk, ms-agent-framework, llama-index, strands, crewai]
tool-raises:
  the error: [langchain, pydantic-ai, adk]
  the model's next answer: [locus-agent, openai-agents, ms-agent-framework, llama-index, strands, crewai]
tool-exception-text:
  no, the run raises: [langchain, pydantic-ai, adk]
  yes [silent]: [locus-agent, llama-index]
  no, a fixed message is: [openai-agents, ms-agent-framework]
  yes [silent] -> no, a fixed message is: [strands, crewai]
tool-unknown:
  the model is told, with the tools' names: [langchain, pydantic-ai, adk]
  the model is told: [locus-agent, ms-agent-framework, llama-index, strands, crewai]
  the run raises: [openai-agents]
arguments-malformed:
  the run ends with an empty answer [silent]: [langchain]
  the model is told why: [locus-agent, pydantic-ai, crewai]
  the model is told that it failed: [openai-agents]
  the tool runs [silent]: [adk, ms-agent-framework, llama-index, strands]
argument-wrong-type:
  the model is told why: [langchain, pydantic-ai, strands, crewai]
  the tool runs [silent]: [locus-agent, llama-index]
  the model is told that it failed: [openai-agents, ms-agent-framework]
  the tool runs [silent] -> the model is told why: [adk]
argument-missing:
  the model is told why: [langchain, locus-agent, pydantic-ai, adk, llama-index, strands, crewai]
  the model is told that it failed: [openai-agents, ms-agent-framework]
argument-misspelt:
  the tool runs on its default [silent]: [langchain, adk, ms-agent-framework, strands]
  the model is told why: [locus-agent, pydantic-ai, llama-index]
  the tool runs, but its schema is strict: [openai-agents, crewai]
calls-overlap:
  'yes': [langchain, locus-agent, openai-agents, pydantic-ai, adk, ms-agent-framework, llama-index, strands, crewai]
results-order:
  as called: [langchain, locus-agent, openai-agents, pydantic-ai, adk, ms-agent-framework, strands, crewai]
  as finished: [llama-index]
one-call-raises:
  no, the run raises first: [langchain, pydantic-ai, adk]
  'yes': [locus-agent, openai-agents, ms-agent-framework, llama-index, strands, crewai]
same-id:
  both run: [langchain, locus-agent, adk, ms-agent-framework, llama-index, strands, crewai]
  the run raises: [openai-agents, pydantic-ai]
id-used-again:
  both run: [langchain, locus-agent, pydantic-ai, adk, ms-agent-framework, llama-index, strands, crewai]
  the run raises: [openai-agents]
model-never-stops:
  nothing within 60 requests [silent] -> an error, after 5 requests: [langchain, adk]
  a stop reason, after 4 requests: [locus-agent]
  an error, after 10 requests: [openai-agents]
  an error, after 50 requests: [pydantic-ai]
  a last request that allows no tool, number 41: [ms-agent-framework]
  an error, after 20 requests: [llama-index]
  nothing within 60 requests [silent] -> a stop reason, after 5 requests: [strands]
  a last request that allows no tool, number 6: [crewai]
empty-answer:
  the answer is empty: [langchain, openai-agents, ms-agent-framework, llama-index, strands]
  the model is asked again: [locus-agent, pydantic-ai, crewai]
  the result has an error: [adk]
token-limit:
  yes, in the result: [langchain, pydantic-ai, adk, ms-agent-framework, llama-index]
  no [silent]: [locus-agent, crewai]
  yes, by an error: [openai-agents, strands]
output-valid:
  '1': [langchain, locus-agent, openai-agents, pydantic-ai, adk, ms-agent-framework, strands, crewai]
  '2': [llama-index]
output-invalid:
  an error at once: [langchain, openai-agents, ms-agent-framework]
  None and the reason, after 3 requests: [locus-agent]
  an error, after 2 requests: [pydantic-ai]
  nothing within 60 requests [silent] -> an error, after 5 requests: [adk]
  None [silent]: [llama-index, crewai]
  nothing within 60 requests [silent] -> None and the reason, after 3 requests: [strands]
rate-limit-once:
  'yes': [langchain, locus-agent, openai-agents, pydantic-ai, adk, ms-agent-framework, llama-index, strands, crewai]
rate-limit-lasts:
  an error, after 3 requests: [langchain, openai-agents, pydantic-ai, adk, ms-agent-framework]
  an error, after 28 requests: [locus-agent]
  an error, after 4 requests: [llama-index]
  an error, after 18 requests: [strands]
  an error, after 27 requests: [crewai]
server-error-after-tool:
  once: [langchain, locus-agent, openai-agents, pydantic-ai, adk, ms-agent-framework, llama-index, strands]
  three times [silent] -> once: [crewai]
stream-drops:
  an error: [langchain, locus-agent, openai-agents, pydantic-ai, adk, ms-agent-framework, llama-index, strands]
  the answer to a second request: [crewai]
stream-ends-early:
  half the answer [silent]: [langchain, locus-agent, pydantic-ai, adk, ms-agent-framework, llama-index, strands, crewai]
  an error: [openai-agents]
stream-ends-in-call:
  yes, on half a value [silent]: [langchain]
  no, the model is asked again: [locus-agent, pydantic-ai, crewai]
  no, the run raises: [openai-agents]
  yes, with no value [silent]: [adk, ms-agent-framework, llama-index, strands]
approval-waits:
  neither: [langchain, ms-agent-framework]
  the other call: [locus-agent, openai-agents, pydantic-ai, adk, llama-index, strands]
  unsupported: [crewai]
approved-call:
  once: [langchain, openai-agents, pydantic-ai, adk, ms-agent-framework, llama-index, strands]
  never [silent]: [locus-agent]
  unsupported: [crewai]
call-beside-approval:
  once: [langchain, openai-agents, pydantic-ai, adk, ms-agent-framework, llama-index, strands]
  twice [silent]: [locus-agent]
  unsupported: [crewai]
rejected-call:
  no, and the model is told: [langchain, openai-agents, pydantic-ai, adk, ms-agent-framework, strands]
  no, and the model is not told: [locus-agent]
  unsupported: [llama-index, crewai]
cancelled-in-tool:
  nothing: [langchain, locus-agent, openai-agents, pydantic-ai, adk, ms-agent-framework, llama-index, strands]
  the tool, to its end: [crewai]
