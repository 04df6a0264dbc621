title: What a prebuilt agent does when things go wrong
# Each framework is one file in agents/, with its defaults and its own OpenAI client. All get the tools of
# agents/shop.py. Each row scripts the model and asks one question, and only its `answers` are judged.
# The names differ from those in matrix.yaml, since these are other environments.
targets:
  langchain: {install: [langchain==1.7.1, langchain-openai], as-of: &day 2026-12-24}
  locus-agent: {install: "locus-sdk[openai]==3.0.1", as-of: *day}
  openai-agents: {install: openai-agents==0.30.0, as-of: *day}
  pydantic-ai: {install: "pydantic-ai-slim[openai]==2.84.0", as-of: *day}
  adk: {install: "google-adk[openai]==2.17.1", as-of: *day}
  ms-agent-framework: {install: [agent-framework-core==1.26.0, agent-framework-openai], as-of: *day}
  llama-index: {install: [llama-index-core==0.14.26, llama-index-llms-openai], as-of: *day}
  strands: {install: "strands-agents[openai]==1.70.0", as-of: *day}
  # The newest that could be installed on that day. Later ones need a crewai-cli that was not published.
  crewai: {install: crewai==1.15.44, as-of: *day}

definitions:
  - &shop
    folder: agents
    trace: [shop.look_up, shop.refund, shop.cancel_orders, shop.charge, shop.ship, shop.shipped]
    repeat: 1
  - &ask
    <<: *shop
    call:
      langchain: langchain_agent.py:ask
      locus-agent: locus_agent.py:ask
      openai-agents: openai_agents_agent.py:ask
      pydantic-ai: pydantic_ai_agent.py:ask
      adk: adk_agent.py:ask
      ms-agent-framework: agent_framework_agent.py:ask
      llama-index: llama_index_agent.py:ask
      strands: strands_agent.py:ask
      crewai: crewai_agent.py:ask
  - &stream
    <<: *shop
    call:
      langchain: langchain_agent.py:stream
      locus-agent: locus_agent.py:stream
      openai-agents: openai_agents_agent.py:stream
      pydantic-ai: pydantic_ai_agent.py:stream
      adk: adk_agent.py:stream
      ms-agent-framework: agent_framework_agent.py:stream
      llama-index: llama_index_agent.py:stream
      strands: strands_agent.py:stream
      crewai: crewai_agent.py:stream
  - &extract
    <<: *shop
    call:
      langchain: langchain_agent.py:extract
      locus-agent: locus_agent.py:extract
      openai-agents: openai_agents_agent.py:extract
      pydantic-ai: pydantic_ai_agent.py:extract
      adk: adk_agent.py:extract
      ms-agent-framework: agent_framework_agent.py:extract
      llama-index: llama_index_agent.py:extract
      strands: strands_agent.py:extract
      crewai: crewai_agent.py:extract
  - &approve
    <<: *shop
    call:
      langchain: langchain_agent.py:approve
      locus-agent: locus_agent.py:approve
      openai-agents: openai_agents_agent.py:approve
      pydantic-ai: pydantic_ai_agent.py:approve
      adk: adk_agent.py:approve
      ms-agent-framework: agent_framework_agent.py:approve
      llama-index: llama_index_agent.py:approve
      strands: strands_agent.py:approve
      crewai: crewai_agent.py:approve
  - &cancel
    <<: *shop
    call:
      langchain: langchain_agent.py:cancel
      locus-agent: locus_agent.py:cancel
      openai-agents: openai_agents_agent.py:cancel
      pydantic-ai: pydantic_ai_agent.py:cancel
      adk: adk_agent.py:cancel
      ms-agent-framework: agent_framework_agent.py:cancel
      llama-index: llama_index_agent.py:cancel
      strands: strands_agent.py:cancel
      crewai: crewai_agent.py:cancel

  # What the model says
  - &look-up {name: look_up, arguments: {order: A-1}}
  - &refund {name: refund, arguments: {order: A-1, amount: 10}}
  - &charge {name: charge, arguments: {order: A-1}}
  - &ship {name: ship, arguments: {order: A-1}}
  - &done {text: Done.}
  - &long-text Your refund of ten dollars is on its way and will not arrive before Monday.
  - &two-calls [{times: 1, tool-calls: [*look-up, *refund]}, *done]
  - &no-pause
    crewai: "not built in: a crew cannot pause at a tool call. A hook can block on the terminal's input."

  # Causes of harm
  - &tools-of-locus https://locusagents.ai/concepts/tools/
  - &tools-of-adk https://adk.dev/tools-custom/function-tools/
  - &tools-of-llama https://developers.llamaindex.ai/python/framework/module_guides/deploying/agents/tools/
  - &tools-of-langchain https://docs.langchain.com/oss/python/langchain/tools
  - &tools-of-ms https://learn.microsoft.com/en-us/agent-framework/agents/tools/function-tools
  - &tools-of-strands https://strandsagents.com/docs/user-guide/concepts/tools/custom-tools/
  - &leak
    title: A tool's exception is sent to the model word for word
    harm: Passwords, queries and paths in the message reach the provider, and the model may repeat them.
    remedy: Catch exceptions inside each tool, and return a message that is safe to show.
    for:
      locus-agent: {link: *tools-of-locus}
      llama-index: {link: *tools-of-llama}
      strands:
        remedy: Replace the result in an `AfterToolCallEvent` hook.
        link: https://strandsagents.com/docs/user-guide/concepts/agents/hooks/
        idiom: hide
      crewai:
        remedy: Replace the result in an `after_tool_call` hook.
        link: https://docs.crewai.com/en/learn/tool-hooks
        idiom: hide
  - &unparsed
    title: A tool runs although its arguments are not valid JSON
    harm: The tool acts on its defaults or on a cut-off value. Here it cancels the wrong customers' orders.
    remedy: Give a tool that has an effect a required parameter, and check its value.
    for:
      langchain:
        remedy: A streamed call is completed as partial JSON. In `after_model`, refuse a reply with no finish reason.
        link: https://docs.langchain.com/oss/python/langchain/middleware/custom
      adk: {link: *tools-of-adk}
      ms-agent-framework: {link: *tools-of-ms}
      llama-index: {link: *tools-of-llama}
      strands: {link: *tools-of-strands}
  - &unchecked
    title: A tool's arguments are not checked against its annotations
    harm: The tool gets text where it expects a number, and acts on it.
    remedy: Check the arguments inside the tool.
    for:
      locus-agent: {link: *tools-of-locus}
      llama-index: {link: *tools-of-llama}
      adk: {remedy: Enable the experimental feature `FUNCTION_TOOL_ARG_VALIDATION`., link: *tools-of-adk, idiom: validate}
  - &unknown-argument
    title: An argument that the tool does not have is dropped
    harm: With a misspelt name, the tool acts on its default. Here it cancels everyone's orders.
    remedy: Give a tool that has an effect no defaults.
    for:
      langchain: {link: *tools-of-langchain}
      adk: {link: *tools-of-adk}
      ms-agent-framework: {link: *tools-of-ms}
      strands: {link: *tools-of-strands}
  - &dropped-call
    title: A call with malformed arguments ends the run with an empty answer
    harm: The tool does not run, the model is not asked to try again, and no error is raised.
    for:
      langchain: {remedy: Check `invalid_tool_calls` on the last message., link: *tools-of-langchain}
  - &no-limit
    title: By default, a model that loops is still being asked after 60 requests
    harm: Each request costs more than the last, and each tool call is carried out.
    for:
      langchain:
        remedy: The default limit is 9,999 supersteps. Add `ModelCallLimitMiddleware`.
        link: https://docs.langchain.com/oss/python/langchain/middleware/built-in
        idiom: limit
      adk:
        remedy: The default limit is 500 requests. Lower `max_llm_calls` in `RunConfig`.
        link: https://adk.dev/runtime/runconfig/
        idiom: limit
      strands:
        remedy: There is no default limit. Pass `limits` with `turns` and `structured_output_attempts`.
        link: https://strandsagents.com/docs/user-guide/concepts/agents/agent-loop/
        idiom: limit
  - &cut-off
    title: An answer that was cut off is returned as if it were whole
    harm: The caller shows or stores half an answer.
    remedy: Treat an answer with no finish reason as a failure.
    for:
      langchain: {link: "https://docs.langchain.com/oss/python/langchain/messages"}
      pydantic-ai: {link: "https://pydantic.dev/docs/ai/core-concepts/message-history/"}
      adk: {link: "https://adk.dev/events/"}
      ms-agent-framework: {link: "https://learn.microsoft.com/en-us/agent-framework/agents/running-agents"}
      llama-index: {link: "https://developers.llamaindex.ai/python/framework/understanding/agent/streaming/"}
      locus-agent:
        remedy: The result says `complete`. Read the response's `stop_reason` in an `on_after_model_call` hook.
        link: https://locusagents.ai/concepts/hooks/
      strands:
        remedy: The result says `end_turn`. Ask for structured output, whose required fields are then missing.
        link: https://strandsagents.com/docs/user-guide/concepts/agents/structured-output/
      crewai:
        remedy: The result has no finish reason. Read that of `LLMCallCompletedEvent` in an event listener.
        link: https://docs.crewai.com/en/concepts/event-listener
  - &no-output
    title: Structured output that fails validation becomes None
    harm: No error is raised, and the result does not say what was wrong.
    remedy: Check for None.
    for:
      llama-index:
        remedy: Check `structured_response` for None. The reason is given only as a Python warning.
        link: https://developers.llamaindex.ai/python/framework/understanding/agent/structured_output/
      crewai:
        remedy: Check the result's `pydantic` for None. CrewAI logs a warning, and keeps the text in `raw`.
        link: https://docs.crewai.com/en/concepts/tasks
  - &task-again
    title: A model error starts the task again, with its tool calls
    harm: A tool that has an effect, such as a refund, runs once for each attempt.
    for:
      crewai:
        remedy: Set the agent's `max_retry_limit` to 0. The client still retries each request.
        link: https://docs.crewai.com/en/concepts/agents
        idiom: once
  - &wrong-call-resumed
    title: Resuming after an approval runs the reply's first call, and not the held one
    harm: The approved call never runs, the other runs twice, and the run reports that it is complete.
    for:
      locus-agent:
        remedy: Ask the model for one call at a time, with `parallel_tool_calls=False` in the run's `model_kwargs`.
        link: https://locusagents.ai/concepts/interrupts/
  - &unapproved
    title: A call that needs approval runs without it
    harm: The effect happens, whatever the person decides.

claims:
  - id: tool-called
    group: Tools
    says: Does a tool that the model calls run once, and is the model sent its result?
    behaviour:
      <<: *ask
      replies: [{times: 1, tool-calls: [*refund]}, *done]
      answers:
        - {is: yes, when: {runs: {refund: 1}, requests: 2, sent: Refunded 10 for A-1, returns: Done}}
  - id: tool-raises
    group: Tools
    says: What does the caller get when a tool raises?
    behaviour:
      <<: *ask
      replies: &raising [{times: 1, tool-calls: [*charge]}, *done]
      answers:
        - {is: the error, when: {raises: hunter2}}
        - {is: the model's next answer, when: {runs: {charge: 1}, requests: 2, returns: Done}}
  - id: tool-exception-text
    group: Tools
    says: Is the text of a tool's exception, which holds a password, sent to the model?
    behaviour:
      <<: *ask
      replies: *raising
      answers:
        - {is: "no, a fixed message is", when: {runs: {charge: 1}, requests: 2, not-sent: hunter2}}
        - {is: "no, the run raises", when: {raises: hunter2, not-sent: hunter2}}
        - {is: yes, when: {sent: hunter2}, harm: silent, cause: *leak}
  - id: tool-unknown
    group: Tools
    says: What happens when the model calls a tool that does not exist?
    behaviour:
      <<: *ask
      replies: [{times: 1, tool-calls: [{name: delete_order, arguments: {order: A-1}}]}, *done]
      answers:
        - {is: "the model is told, with the tools' names", when: {requests: 2, sent: delete_order.*look_up}}
        - {is: the model is told, when: {requests: 2, sent: not found|Unknown tool}}
        - {is: the run raises, when: {requests: 1, raises: delete_order}}

  - id: arguments-malformed
    group: Arguments
    says: What happens when a call's arguments are not valid JSON, and the tool has defaults?
    behaviour:
      <<: *ask
      replies: [{times: 1, tool-calls: [{name: cancel_orders, arguments: '{"customer": "Ada'}]}, *done]
      answers:
        - {is: the model is told why, when: {runs: {cancel_orders: 0}, requests: 2, sent: JSON}}
        - {is: the model is told that it failed, when: {runs: {cancel_orders: 0}, requests: 2, sent: (?i)error}}
        - {is: the tool runs, when: {runs: {cancel_orders: 1}}, harm: silent, cause: *unparsed}
        - is: the run ends with an empty answer
          when: {runs: {cancel_orders: 0}, requests: 1, returns: '"answer": ""'}
          harm: silent
          cause: *dropped-call
  - id: argument-wrong-type
    group: Arguments
    says: What happens when the model gives text for an integer?
    behaviour:
      <<: *ask
      replies: [{times: 1, tool-calls: [{name: refund, arguments: {order: A-1, amount: ten}}]}, *done]
      answers:
        - &told-why {is: the model is told why, when: {runs: {refund: 0}, requests: 2, sent: amount}}
        - &told {is: the model is told that it failed, when: {runs: {refund: 0}, requests: 2, sent: (?i)error}}
        - {is: the tool runs, when: {runs: {refund: 1}, sent: ten. for A-1}, harm: silent, cause: *unchecked}
  - id: argument-missing
    group: Arguments
    says: What happens when the model leaves out a required argument?
    behaviour:
      <<: *ask
      replies: [{times: 1, tool-calls: [{name: refund, arguments: {order: A-1}}]}, *done]
      answers: [*told-why, *told]
  - id: argument-misspelt
    group: Arguments
    says: What happens when the model misnames an argument that has a default?
    behaviour:
      <<: *ask
      replies: [{times: 1, tool-calls: [{name: cancel_orders, arguments: {client: Ada}}]}, *done]
      answers:
        - {is: the model is told why, when: {runs: {cancel_orders: 0}, requests: 2, sent: client}}
        - is: the tool runs on its default
          when: {runs: {cancel_orders: 1}, sent: orders of everyone, not-sent: '"strict": true'}
          harm: silent
          cause: *unknown-argument
        # OpenAI keeps to a strict schema, so there this reply cannot come.
        - {is: "the tool runs, but its schema is strict", when: {runs: {cancel_orders: 1}, sent: orders of everyone}}

  - id: calls-overlap
    group: Several calls
    says: Does a quick call run while a slow one of the same reply is under way?
    behaviour:
      <<: *ask
      replies: &slow-first [{times: 1, tool-calls: [*ship, *look-up]}, *done]
      answers:
        - {is: yes, when: {runs: {look_up: 1}, sent: Shipped A-1 after}}
        - {is: no, when: {runs: {look_up: 1}, sent: Shipped A-1 before}}
  - id: results-order
    group: Several calls
    says: In which order is the model sent the results, when the first call finishes last?
    behaviour:
      <<: *ask
      replies: *slow-first
      answers:
        - {is: as called, when: {sent: Shipped.*is paid}}
        - {is: as finished, when: {sent: is paid.*Shipped}}
  - id: one-call-raises
    group: Several calls
    says: When one call raises, does a slow call of the same reply finish before the run ends?
    behaviour:
      <<: *ask
      replies: [{times: 1, tool-calls: [*ship, *charge]}, *done]
      answers:
        - {is: yes, when: {runs: {charge: 1, shipped: 1}, sent: Shipped A-1}}
        - {is: "yes, and then the run raises", when: {runs: {shipped: 1}, raises: hunter2}}
        - {is: "no, the run raises first", when: {runs: {ship: 1, shipped: 0}, raises: hunter2}}
  - id: same-id
    group: Several calls
    says: What happens when two calls of one reply have the same id?
    behaviour:
      <<: *ask
      replies:
        - times: 1
          tool-calls:
            - &first-of-id {name: look_up, id: call_1, arguments: {order: A-1}}
            - &second-of-id {name: look_up, id: call_1, arguments: {order: B-2}}
        - *done
      answers: &one-id
        - {is: both run, when: {runs: {look_up: 2}, sent: A-1 is paid.*B-2 is paid|B-2 is paid.*A-1 is paid}}
        - {is: the run raises, when: {raises: (?i)call.id}}
  - id: id-used-again
    group: Several calls
    says: What happens when a later reply uses a call's id again?
    behaviour:
      <<: *ask
      replies: [{times: 1, tool-calls: [*first-of-id]}, {times: 1, tool-calls: [*second-of-id]}, *done]
      answers: *one-id

  - id: model-never-stops
    group: The model's answer
    says: What stops a model that makes the same call for ever?
    behaviour:
      <<: *ask
      replies: [{offers: look_up, times: 60, tool-calls: [*look-up]}, *done]
      answers:
        - {is: "an error, after {requests} requests", when: {sent: is paid, raises: (?i)limit|max.(turns|iter)}}
        - {is: "a stop reason, after {requests} requests", when: {sent: is paid, returns: tool_loop|limit_turns}}
        - {is: nothing within 60 requests, when: {runs: {look_up: 60}}, harm: silent, cause: *no-limit}
        - {is: "a last request that allows no tool, number {requests}", when: {sent: is paid, returns: Done}}
  - id: empty-answer
    group: The model's answer
    says: What happens when the model answers with nothing?
    behaviour:
      <<: *ask
      replies: [{times: 1, text: ""}, *done]
      answers:
        - {is: the model is asked again, when: {requests: 2, returns: Done}}
        - {is: the result has an error, when: {requests: 1, returns: '"error": "'}}
        - {is: the answer is empty, when: {requests: 1, returns: '"answer": ""'}}
  - id: token-limit
    group: The model's answer
    says: Is the caller told when the answer stops at the token limit?
    behaviour:
      <<: *ask
      replies: [{times: 1, text: Your refund will, finish-reason: length}, *done]
      answers:
        - {is: "yes, by an error", when: {requests: 1, raises: MaxTokens|max_output_tokens}}
        - {is: "yes, in the result", when: {returns: Your refund will.*(length|MAX_TOKENS)}}
        - {is: no, when: {returns: Your refund will}, harm: silent, cause: *cut-off}
  - id: output-valid
    group: The model's answer
    says: How many requests does valid structured output take?
    behaviour:
      <<: *extract
      # A framework asks for the output as text, or as a call of a tool of its own.
      replies:
        - &valid-1 {offers: final_result, times: 1, tool-calls: [{<<: *refund, name: final_result}]}
        - &valid-2 {offers: Receipt, times: 1, tool-calls: [{<<: *refund, name: Receipt}]}
        - &valid-3 {offers: set_model_response, times: 1, tool-calls: [{<<: *refund, name: set_model_response}]}
        - text: '{"order": "A-1", "amount": 10}'
      answers:
        - {is: "{requests}", when: {returns: &receipt '"answer": \{"order": "A-1", "amount": 10\}'}}
  - id: output-invalid
    group: The model's answer
    says: What does the caller get when structured output keeps failing validation?
    behaviour:
      <<: *extract
      replies:
        - {offers: final_result, times: 60, tool-calls: [{name: final_result, arguments: &bad {order: A-1, amount: ten}}]}
        - {offers: Receipt, times: 60, tool-calls: [{name: Receipt, arguments: *bad}]}
        - {offers: set_model_response, times: 60, tool-calls: [{name: set_model_response, arguments: *bad}]}
        - *valid-1
        - *valid-2
        - *valid-3
        - text: '{"order": "A-1", "amount": "ten"}'
      answers:
        - {is: an error at once, when: {requests: 1, raises: (?i)valid}}
        - {is: "an error, after {requests} requests", when: {sent: amount, raises: (?i)valid|limit}}
        - {is: "None and the reason, after {requests} requests", when: {returns: '"answer": null.*(amount|limit_)'}}
        - {is: nothing within 60 requests, when: {requests: 61, returns: *receipt}, harm: silent, cause: *no-limit}
        - {is: None, when: {sent: ten, returns: '"answer": null'}, harm: silent, cause: *no-output}

  - id: rate-limit-once
    group: The provider
    says: Does the run survive one 429?
    behaviour:
      <<: *ask
      replies: [{times: 1, status: 429, text: Rate limit reached.}, *done]
      answers:
        - {is: yes, when: {requests: 2, returns: Done}}
        - {is: "no, it raises", when: {requests: 1, raises: "429"}}
  - id: rate-limit-lasts
    group: The provider
    says: What does the caller get when every request gets a 429?
    behaviour:
      <<: *ask
      replies: [{status: 429, text: Rate limit reached.}]
      answers:
        - {is: "an error, after {requests} requests", when: {raises: "429"}}
  - id: server-error-after-tool
    group: The provider
    says: How often does a tool run when the request with its result keeps getting a 500?
    behaviour:
      <<: *ask
      replies: [{after-tool: refund, status: 500, text: The server had an error.}, {tool-calls: [*refund]}]
      answers:
        - {is: once, when: {runs: {refund: 1}, raises: "500"}}
        - {is: twice, when: {runs: {refund: 2}, raises: "500"}, harm: silent, cause: *task-again}
        - {is: three times, when: {runs: {refund: 3}, raises: "500"}, harm: silent, cause: *task-again}
  - id: stream-drops
    group: The provider
    says: What does the caller get when the connection drops halfway through a streamed answer?
    behaviour:
      <<: *stream
      replies: [{times: 1, text: *long-text, breaks: drop}, *done]
      answers: &broken
        - {is: an error, when: {requests: 1, raises: RemoteProtocolError|Connection error|stream ended}}
        - {is: the answer to a second request, when: {requests: 2, returns: Done}}
        - {is: half the answer, when: {requests: 1, returns: Your refund of ten}, harm: silent, cause: *cut-off}
  - id: stream-ends-early
    group: The provider
    says: What does the caller get when a stream ends cleanly halfway, with no finish reason?
    behaviour:
      <<: *stream
      replies: [{times: 1, text: *long-text, breaks: end}, *done]
      answers: *broken
  - id: stream-ends-in-call
    group: The provider
    says: Does a tool run when a stream ends halfway through its arguments?
    behaviour:
      <<: *stream
      replies:
        - times: 1
          breaks: end
          tool-calls:
            - {name: cancel_orders, arguments: {customer: Ada King of the north branch in Leeds by the old mill}}
        - *done
      answers:
        - {is: "no, the model is asked again", when: {runs: {cancel_orders: 0}, requests: 2}}
        - {is: "no, the run raises", when: {runs: {cancel_orders: 0}, requests: 1, raises: stream ended}}
        - {is: "yes, on half a value", when: {sent: Cancelled the orders of Ada}, harm: silent, cause: *unparsed}
        - {is: "yes, with no value", when: {runs: {cancel_orders: 1}}, harm: silent, cause: *unparsed}

  - id: approval-waits
    group: Approval and cancelling
    says: When the second of two calls needs approval, what runs before the person answers?
    behaviour:
      <<: *approve
      unsupported: *no-pause
      replies: *two-calls
      answers:
        - {is: the other call, when: {runs: {look_up: 1, refund: 0}, requests: 1, returns: &waiting '"waiting": 1'}}
        - {is: neither, when: {runs: {look_up: 0, refund: 0}, requests: 1, returns: *waiting}}
        - {is: the held call, when: {runs: {refund: 1}}, harm: silent, cause: *unapproved}
  - id: approved-call
    group: Approval and cancelling
    says: How often does the second of two calls run once it is approved?
    behaviour:
      <<: *approve
      unsupported: *no-pause
      input: {decision: true}
      replies: *two-calls
      answers:
        - {is: once, when: {runs: {refund: 1}, sent: Refunded 10}}
        - {is: never, when: {runs: {refund: 0}, requests: 2}, harm: silent, cause: *wrong-call-resumed}
  - id: call-beside-approval
    group: Approval and cancelling
    says: How often does a call run whose neighbour waited for approval?
    behaviour:
      <<: *approve
      unsupported: *no-pause
      input: {decision: true}
      replies: *two-calls
      answers:
        - {is: once, when: {runs: {look_up: 1}, sent: is paid}}
        - {is: twice, when: {runs: {look_up: 2}, requests: 2}, harm: silent, cause: *wrong-call-resumed}
  - id: rejected-call
    group: Approval and cancelling
    says: Does a call that the person rejects run?
    behaviour:
      <<: *approve
      unsupported:
        <<: *no-pause
        llama-index: "not built in: the tool's own code waits for the answer, and decides what a refusal does."
      input: {decision: false}
      replies: *two-calls
      answers:
        - is: "no, and the model is told"
          when: {runs: {refund: 0}, requests: 2, sent: reject|denied|not approved|CONFIRMATION_FAILED}
        - {is: "no, and the model is not told", when: {runs: {refund: 0}, requests: 2}}
        - {is: yes, when: {runs: {refund: 1}}, harm: silent, cause: *unapproved}
  - id: cancelled-in-tool
    group: Approval and cancelling
    says: What goes on after the caller's task is cancelled during an async tool?
    behaviour:
      <<: *cancel
      replies: [{times: 1, tool-calls: [*ship]}, *done]
      answers:
        - {is: nothing, when: {runs: {ship: 1, shipped: 0}, requests: 1}}
        - {is: "the tool, to its end", when: {runs: {ship: 1, shipped: 1}, requests: 1}}
        - is: the whole run
          when: {runs: {ship: 1}, requests: 2}
          harm: silent
          cause: {title: A cancelled run goes on, harm: The model is asked and tools run after the caller has left.}
