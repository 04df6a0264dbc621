"""Each provider's own client, behind one interface. This runs in an environment that has them all.

It is given a JSON list of [client, URL], and prints what each client made of the replies to `PROMPTS`.
"""

import json
import sys

PROMPTS = ("text", "calls", "forced", "structured", "refusal", "malformed", "error")
SCHEMA = {
    "type": "object",
    "properties": {"order": {"type": "integer"}, "notes": {"type": "array", "items": {"type": "string"}}},
    "required": ["order"],
}
TOOL = {"name": "look_up", "description": "Finds an order.", "parameters": SCHEMA}
TEXTS = ["green tea leaves", "a cup of green tea", "quarterly tax return"]
KEY = "key-of-the-app"


def user(prompt):
    return {"role": "user", "content": prompt}


def parsed(text):
    try:
        return json.loads(text)
    except ValueError:
        return text


class OpenAI:
    def __init__(self, url):
        import openai

        self.client = openai.OpenAI(base_url=f"{url}/v1", api_key=KEY, max_retries=0)

    def ask(self, prompt, stream):
        more = {
            "forced": {"tool_choice": {"type": "function", "function": {"name": "look_up"}}},
            "structured": {"response_format": {"type": "json_schema", "json_schema": {"schema": SCHEMA}}},
        }.get(prompt, {})
        tools = [{"type": "function", "function": TOOL}]
        got = self.client.chat.completions.create(
            model="m", messages=[user(prompt)], tools=tools, stream=stream, **more
        )
        said = [chunk.choices[0].delta for chunk in got] if stream else [got.choices[0].message]
        calls = []
        for call in (call.function for one in said for call in one.tool_calls or []):
            calls += [""] if call.name else []
            calls[-1] += call.arguments
        refusal = "".join(getattr(one, "refusal", None) or "" for one in said)
        return "".join(one.content or "" for one in said), [*map(parsed, calls)], refusal

    def embed(self):
        return [
            one.embedding
            for one in self.client.embeddings.create(model="m", input=TEXTS, dimensions=256).data
        ]

    def aside(self):
        return len(self.client.models.list().data)


class Azure(OpenAI):
    def __init__(self, url):
        import openai

        self.client = openai.AzureOpenAI(
            azure_endpoint=url, api_key=KEY, api_version="2024-10-21", max_retries=0
        )


class Groq:
    def __init__(self, url):
        import groq

        self.client = groq.Groq(base_url=url, api_key=KEY, max_retries=0)

    ask, aside = OpenAI.ask, OpenAI.aside


class Responses(OpenAI):
    def ask(self, prompt, stream):
        more = {
            "forced": {"tool_choice": {"type": "function", "name": "look_up"}},
            "structured": {"text": {"format": {"type": "json_schema", "name": "Order", "schema": SCHEMA}}},
        }.get(prompt, {})
        given = {"model": "m", "input": prompt, "tools": [{"type": "function", **TOOL}], **more}
        got = self.client.responses.create(**given, stream=stream)
        if stream:
            *events, last = got
            got = last.response
            assert (
                "".join(e.delta for e in events if e.type == "response.output_text.delta") == got.output_text
            )
        parts = [part for item in got.output if item.type == "message" for part in item.content]
        calls = [parsed(item.arguments) for item in got.output if item.type == "function_call"]
        return got.output_text, calls, "".join(part.refusal for part in parts if part.type == "refusal")

    def aside(self):
        return self.client.responses.input_tokens.count(model="m", input="two words").input_tokens


class Anthropic:
    def __init__(self, url):
        import anthropic

        self.client = anthropic.Anthropic(base_url=url, api_key=KEY, max_retries=0)

    def ask(self, prompt, stream):
        more = {
            "forced": {"tool_choice": {"type": "tool", "name": "look_up"}},
            "structured": {"output_config": {"format": {"type": "json_schema", "schema": SCHEMA}}},
        }.get(prompt, {})
        tools = [{"name": "look_up", "description": TOOL["description"], "input_schema": SCHEMA}]
        given = {"model": "m", "max_tokens": 9, "messages": [user(prompt)], "tools": tools, **more}
        if stream:
            with self.client.messages.stream(**given) as events:
                got = events.get_final_message()
        else:
            got = self.client.messages.create(**given)
        text = "".join(block.text for block in got.content if block.type == "text")
        return text, [block.input for block in got.content if block.type == "tool_use"], got.stop_reason

    def aside(self):
        assert self.client.models.list().data
        return self.client.messages.count_tokens(model="m", messages=[user("two words")]).input_tokens


class BedrockClaude:
    def __init__(self, url):
        import anthropic

        keys = {"aws_access_key": KEY, "aws_secret_key": KEY, "aws_region": "us-east-1"}
        self.client = anthropic.AnthropicBedrock(base_url=url, max_retries=0, **keys)

    ask = Anthropic.ask


class Gemini:
    def __init__(self, url):
        from google import genai

        self.client = genai.Client(api_key=KEY, http_options={"base_url": url})

    def ask(self, prompt, stream):
        forced = {"function_calling_config": {"mode": "ANY", "allowed_function_names": ["look_up"]}}
        config = {"tools": [{"function_declarations": [TOOL]}]} | {
            "forced": {"tool_config": forced},
            "structured": {
                "response_mime_type": "application/json",
                "response_schema": json.loads(json.dumps(SCHEMA)),
            },
        }.get(prompt, {})
        models, given = self.client.models, {"model": "m", "contents": prompt, "config": config}
        got = list(models.generate_content_stream(**given)) if stream else [models.generate_content(**given)]
        text = "".join(part.text or "" for one in got for part in one.parts or [])
        calls = [call.args for one in got for call in one.function_calls or []]
        return text, calls, got[-1].candidates[0].finish_reason.value

    def embed(self):
        got = self.client.models.embed_content(
            model="m", contents=TEXTS, config={"output_dimensionality": 256}
        )
        return [one.values for one in got.embeddings]

    def aside(self):
        assert list(self.client.models.list())
        return self.client.models.count_tokens(model="m", contents="two words").total_tokens


class Ollama:
    def __init__(self, url):
        import ollama

        self.client = ollama.Client(url)

    def ask(self, prompt, stream):
        tools, form = [{"type": "function", "function": TOOL}], SCHEMA if prompt == "structured" else None
        got = self.client.chat("m", [user(prompt)], tools=tools, format=form, stream=stream)
        said = [one.message for one in (got if stream else [got])]
        calls = [call.function.arguments for one in said for call in one.tool_calls or []]
        return "".join(one.content for one in said), calls, ""

    def embed(self):
        assert len(self.client.embeddings("m", "tea").embedding) == 768
        return self.client.embed("m", TEXTS, dimensions=256).embeddings

    def aside(self):
        assert "tools" in self.client.show("m").capabilities
        return len(self.client.list().models)


class Bedrock:
    def __init__(self, url):
        import boto3
        from botocore.config import Config

        config = Config(retries={"total_max_attempts": 1})
        self.client = boto3.client("bedrock-runtime", endpoint_url=url, config=config)

    def ask(self, prompt, stream):
        spec = {"name": "look_up", "description": TOOL["description"], "inputSchema": {"json": SCHEMA}}
        forced = {"toolChoice": {"tool": {"name": "look_up"}}} if prompt == "forced" else {}
        given = {
            "modelId": "m",
            "messages": [user([{"text": prompt}])],
            "toolConfig": {"tools": [{"toolSpec": spec}], **forced},
        }
        if prompt == "structured":
            structure = {"jsonSchema": {"schema": json.dumps(SCHEMA)}}
            given["outputConfig"] = {"textFormat": {"type": "json_schema", "structure": structure}}
        if stream:
            events = list(self.client.converse_stream(**given)["stream"])
            blocks = [event["contentBlockDelta"]["delta"] for event in events if "contentBlockDelta" in event]
            stop = events[-2]["messageStop"]["stopReason"]
        else:
            got = self.client.converse(**given)
            blocks, stop = got["output"]["message"]["content"], got["stopReason"]
        calls = [block["toolUse"]["input"] for block in blocks if "toolUse" in block]
        return (
            "".join(block.get("text", "") for block in blocks),
            [*map(parsed, calls)] if stream else calls,
            stop,
        )

    def embed(self):
        bodies = [json.dumps({"inputText": text, "dimensions": 256}) for text in TEXTS]
        got = [self.client.invoke_model(modelId="amazon.titan-embed-text-v2:0", body=body) for body in bodies]
        return [json.load(one["body"])["embedding"] for one in got]

    def aside(self):
        given = {"converse": {"messages": [user([{"text": "two words"}])]}}
        return self.client.count_tokens(modelId="m", input=given)["inputTokens"]


class OCI:
    def __init__(self, url):
        import oci

        config, self.models = oci.config.from_file(profile_name="api_key"), oci.generative_ai_inference.models
        self.client = oci.generative_ai_inference.GenerativeAiInferenceClient(
            config, service_endpoint=url, retry_strategy=oci.retry.NoneRetryStrategy()
        )
        self.where = {"compartment_id": "c", "serving_mode": self.models.OnDemandServingMode(model_id="m")}

    def ask(self, prompt, stream):
        from oci.util import to_dict

        m = self.models
        form = m.JsonSchemaResponseFormat(json_schema=m.ResponseJsonSchema(name="Order", schema=SCHEMA))
        more = {
            "forced": {"tool_choice": m.ToolChoiceFunction(name="look_up")},
            "structured": {"response_format": form},
        }
        request = m.GenericChatRequest(
            messages=[m.UserMessage(content=[m.TextContent(text=prompt)])],
            tools=[m.FunctionDefinition(**TOOL)],
            is_stream=stream,
            **more.get(prompt, {}),
        )
        got = self.client.chat(m.ChatDetails(chat_request=request, **self.where)).data
        choices = (
            [json.loads(event.data) for event in got.events()]
            if stream
            else to_dict(got.chat_response.choices)
        )
        said = [choice["message"] for choice in choices if "message" in choice]
        calls = [
            parsed(call["arguments"]) for one in said for call in one["toolCalls" if stream else "tool_calls"]
        ]
        return "".join(one["content"][0]["text"] for one in said), calls, said[-1].get("refusal") or ""

    def embed(self):
        details = self.models.EmbedTextDetails(inputs=TEXTS, output_dimensions=256, **self.where)
        return self.client.embed_text(details).data.embeddings


def attempt(function, *arguments):
    try:
        return function(*arguments)
    except Exception as error:
        return f"{type(error).__name__}: {error} {getattr(error, 'code', '')}"


def observe(client):
    seen = {
        f"{prompt} {stream}": attempt(client.ask, prompt, stream)
        for prompt in PROMPTS
        for stream in (False, True)
    }
    return seen | {
        name: attempt(getattr(client, name)) for name in ("embed", "aside") if hasattr(client, name)
    }


if __name__ == "__main__":
    print(json.dumps([observe(globals()[name](url)) for name, url in json.loads(sys.argv[1])]))
