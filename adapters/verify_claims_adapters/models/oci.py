"""OCI Generative AI, through the `oci` SDK."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

import oci
from oci.generative_ai_inference import GenerativeAiInferenceClient, models

from verify_claims_adapters.models.settings import OCISettings, require_endpoint

_ENDPOINT = "https://inference.generativeai.{region}.oci.{secondLevelDomain}"


def locate(region: str, regions_config: str | None) -> dict[str, str]:
    """Return a region's full name and its endpoint. `regions_config` is the text of the user's file."""
    if regions_config is not None:
        file = Path(oci.regions.REGIONS_CONFIG_FILE_PATH).expanduser()  # in the job's own home
        file.parent.mkdir(exist_ok=True)
        file.write_text(regions_config, encoding="utf-8")
    name = oci.regions.get_region_from_short_name(region)
    if "-" not in name:  # the SDK would invent a host name for an unknown region
        raise ValueError("it has no region of that short name")
    endpoint = oci.regions.endpoint_for(
        "generative_ai_inference",
        name,
        service_endpoint_template=_ENDPOINT,
        endpoint_service_name="inference.generativeai",
    )
    return {"region": name, "endpoint": endpoint}


def sdk_client(settings: OCISettings) -> Any:
    config = oci.config.from_file(settings["config_file"], settings["profile"])
    client = GenerativeAiInferenceClient(
        config,
        service_endpoint=settings["endpoint"],
        timeout=settings["timeout"],
        retry_strategy=_retries(settings["retries"]),
        **_signer(config),
    )
    require_endpoint(client.base_client.endpoint.removesuffix("/20231130"), settings["endpoint"])
    return client


def is_dedicated(model: str) -> bool:
    return model.startswith("ocid1.generativeaiendpoint.")


def connect(settings: OCISettings) -> Callable[[str], str]:
    client = sdk_client(settings)

    def ask(prompt: str) -> str:
        details = models.ChatDetails(
            compartment_id=settings["compartment_id"],
            serving_mode=_serving_mode(settings["model"]),
            chat_request=models.GenericChatRequest(
                messages=[models.UserMessage(content=[models.TextContent(text=prompt)])],
                temperature=settings["temperature"],
            ),
        )
        try:
            choices = client.chat(details).data.chat_response.choices
        except oci.exceptions.ServiceError as error:  # the SDK's own message is a page of advice
            raise RuntimeError(f"OCI answered {error.status} {error.code}: {error.message}") from None
        return "".join(part.text or "" for choice in choices[:1] for part in choice.message.content or [])

    return ask


def _serving_mode(model: str) -> Any:
    if is_dedicated(model):
        return models.DedicatedServingMode(endpoint_id=model)
    return models.OnDemandServingMode(model_id=model)


def _signer(config: dict[str, Any]) -> dict[str, Any]:
    """Return a signer for a security token. The SDK creates its own signer only for an API key."""
    if not config.get("security_token_file"):
        return {}
    token = Path(config["security_token_file"]).read_text(encoding="utf-8").strip()
    key = oci.signer.load_private_key_from_file(config["key_file"], config.get("pass_phrase"))
    return {"signer": oci.auth.signers.SecurityTokenSigner(token, key)}


def _retries(retries: int) -> Any:
    """Return a short retry strategy. The SDK's default makes 8 attempts over a minute and a half."""
    return oci.retry.RetryStrategyBuilder(
        max_attempts=retries + 1,
        service_error_retry_config={429: []},
        service_error_retry_on_any_5xx=True,
        retry_base_sleep_time_seconds=0.25,
        retry_max_wait_between_calls_seconds=2,
        backoff_type=oci.retry.BACKOFF_EQUAL_JITTER_VALUE,
    ).get_retry_strategy()
