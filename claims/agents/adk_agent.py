"""Google ADK's LlmAgent. To run it: verify-claims check agents -k ROW"""

import shop
from google.adk.agents import LlmAgent, RunConfig
from google.adk.agents.run_config import StreamingMode
from google.adk.features import FeatureName, override_feature_enabled
from google.adk.integrations.openai import OpenAILlm
from google.adk.runners import InMemoryRunner
from google.adk.tools import FunctionTool
from google.genai import types


async def start(gated=None, **options):
    tools = [FunctionTool(function, require_confirmation=function is gated) for function in shop.TOOLS]
    runner = InMemoryRunner(LlmAgent(name="shop", model=OpenAILlm(model="gpt-4o"), tools=tools, **options))
    await runner.session_service.create_session(app_name=runner.app_name, user_id="ada", session_id="1")
    return runner


async def send(runner, part=shop.QUESTION, limit=False, **config):
    message, config = types.UserContent(part), RunConfig(**config, **({"max_llm_calls": 5} if limit else {}))
    events = runner.run_async(user_id="ada", session_id="1", new_message=message, run_config=config)
    return [event async for event in events]


def outcome(events):
    last = events[-1]
    text = "".join(part.text or "" for part in (last.content and last.content.parts) or [])
    return {"answer": text, "ending": last.finish_reason, "error": last.error_code}


async def ask(limit=False, validate=False):
    if validate:
        override_feature_enabled(FeatureName.FUNCTION_TOOL_ARG_VALIDATION, True)
    return outcome(await send(await start(), limit=limit))


async def stream():
    return outcome(await send(await start(), streaming_mode=StreamingMode.SSE))


async def extract(limit=False):
    events = await send(await start(output_schema=shop.Receipt, output_key="receipt"), limit=limit)
    return {"answer": events[-1].actions.state_delta.get("receipt"), "error": events[-1].error_code}


async def approve(decision=None):
    runner = await start(gated=shop.refund)
    calls = [call for event in await send(runner) for call in event.get_function_calls()]
    asked = [call for call in calls if call.name == "adk_request_confirmation"]
    if decision is None:
        return {"waiting": len(asked)}
    answer = types.FunctionResponse(id=asked[0].id, name=asked[0].name, response={"confirmed": decision})
    return outcome(await send(runner, types.Part(function_response=answer)))


async def cancel():
    return await shop.cancel_while_shipping(ask())
