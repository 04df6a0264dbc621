"""How a target's nodes reach the model that `--model` chooses."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from verify_claims._adapters.manifest import Adapter, ModelClient
from verify_claims._errors import NoVerdict
from verify_claims._models.choice import FAKE, LIVE, Choice, read_choice
from verify_claims._options import Options
from verify_claims._results import Exchange, ModelUse, Observation
from verify_claims._targets.target_options import per_target

if TYPE_CHECKING:
    from verify_claims._models.recording import Recording
    from verify_claims._models.services import Services
    from verify_claims._running.worker import Worker

Replies = Mapping[str, list[str]]
"""For each prompt, the replies in order."""

_RETRIES = 2
_CLIENTS = {
    "fake": ([], []),
    "replay": ([], []),
    "openai": (["langchain-openai"], ["langchain_openai", "openai.resources.chat"]),
    "oci": (["oci"], ["oci.generative_ai_inference"]),
}
"""The packages to install and the modules to preload, if an adapter names no client of its own."""


@dataclass(frozen=True)
class ModelAccess:
    client: ModelClient
    settings: dict[str, Any] = field(default_factory=dict, repr=False)
    allow: tuple[str, ...] = ()
    secrets: tuple[str, ...] = field(default=(), repr=False)
    reads: tuple[Path, ...] = ()
    """The files and folders that the client opens: its configuration, keys and certificates."""

    @property
    def payload(self) -> dict[str, Any]:
        return {"client": self.client.client, "settings": self.settings, "secrets": self.secrets}


class Unrecorded(NoVerdict):
    """A run sent a prompt that is missing from the recording. The message shows how the prompt changed."""

    def __init__(self, prompt: str, recorded: Replies, observed: Observation) -> None:
        from verify_claims._models.changes import describe_missing_prompt

        super().__init__(describe_missing_prompt(recorded, observed.replies, prompt))
        self.prompt = prompt
        self.observed = observed


class Models:
    """Each target's model. Raises InputError for a bad choice, a missing credential or a bad recording."""

    def __init__(self, options: Options, targets: Collection[str]) -> None:
        self._options = options
        given = per_target("--model", options.models or ["openai" if options.stand_in else "fake"], targets)
        self._choices = {name: read_choice(text) for name, text in given.items()}
        self._services: Services | None = None
        if any(choice != FAKE for choice in self._choices.values()):
            from verify_claims._models import services  # a run with the fake model need not import this

            self._services = services.Services(self._choices.values(), stand_in=options.stand_in)

    def close(self) -> None:
        if self._services:
            self._services.close()

    def choice(self, target: str) -> Choice:
        return self._choices.get(target) or self._choices.get(None, FAKE)

    def recording(self, target: str) -> "Recording":
        """Return the recording of a target whose model is `replay:FILE`."""
        assert self._services is not None
        return self._services.recordings[self.choice(target)]

    def is_live(self, target: str) -> bool:
        return self.choice(target).has_client and not self._options.stand_in

    def refuse_live(self, target: str) -> None:
        """Raise NoVerdict if the model is live. Call this before repeating steps, which costs money."""
        if self.is_live(target):
            raise NoVerdict(
                "this check repeats its steps, so it cannot use a live model. "
                "Record one run, then pass --model replay:FILE."
            )

    def get_same_replies(self, one: str, other: str) -> bool:
        """Return whether the same prompt gets the same reply on both targets."""
        sources = {FAKE if self.choice(name).has_client else self.choice(name) for name in (one, other)}
        return len(sources) == 1 and not (self.is_live(one) or self.is_live(other))

    def use(self, target: str) -> ModelUse | None:
        """Return which model the target uses, or None for the fake."""
        if (choice := self.choice(target)) == FAKE:
            return None
        if not choice.has_client:
            return ModelUse(name=str(choice), source="recording")
        return ModelUse(name=str(choice), source="live" if self.is_live(target) else "stand-in")

    def access(
        self, target: str, adapter: Adapter, claim: str = "", worker: "Worker | None" = None
    ) -> ModelAccess:
        """Return what a job needs to call the model. `worker` looks up the endpoint of an OCI region."""
        choice, options = self.choice(target), self._options
        if choice == FAKE or self._services is None:
            return ModelAccess(_client("fake", adapter))
        if not choice.has_client:
            return replaying(self._services.recordings[choice].prompts(claim, target), adapter)
        if choice == LIVE:
            raise NoVerdict("--model live is for apps. A workflow names no model: give openai or oci.")
        account = self._services.account(target, choice.provider, worker)
        settings = {
            "provider": choice.provider,
            "model": choice.name,
            "temperature": options.temperature,
            # All attempts of a stalled request must fit into one check, so the error names the stall.
            "timeout": options.timeout / (_RETRIES + 2),
            "retries": _RETRIES,
            **account.settings,
        }
        client = _client(choice.provider, adapter)
        return ModelAccess(client, settings, account.allow, self._services.secrets, account.reads)

    def exchanges(self, target: str, asked: list[dict[str, Any]]) -> list[Exchange]:
        sent = self._services.sent(target) if self._services and asked else {}
        return [Exchange(prompt=e["prompt"], reply=e["reply"], request=sent.get(e["prompt"])) for e in asked]


def replaying(replies: Replies, adapter: Adapter) -> ModelAccess:
    return ModelAccess(_client("replay", adapter), {"replies": dict(replies)})


def _client(provider: str, adapter: Adapter) -> ModelClient:
    install, preload = _CLIENTS[provider]
    generic = ModelClient(
        client=f"verify_claims_adapters.models.{provider}:connect", install=install, preload=preload
    )
    return adapter.manifest.models.get(provider, generic)
