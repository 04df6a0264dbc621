"""Gives a scenario's answers to each run, so that the scenario means the same on both sides."""

import re
import threading
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from verify_claims._apps.examples import Schema
from verify_claims._apps.made_up_replies import reply_schema, requires_call
from verify_claims._apps.masks import GENERATED
from verify_claims._apps.model import Scripted
from verify_claims._apps.scenarios import WrittenReply, WrittenWebReply, written_reply
from verify_claims._apps.steering import Steering
from verify_claims._files.json_paths import Path
from verify_claims._models.chat import Reply, Request, offered_tools
from verify_claims._models.web import WebReply, WebRequest
from verify_claims._search.case import REMOVED, Case, Slot, Topic, topic_of
from verify_claims._search.replies import plain_reply, plain_web_reply
from verify_claims_worker.protocol import Message

OUTSIDE_NODES = "app"


class Player:
    """An answer is keyed by the place that asks and its ordinal there. One that the case lacks is generated.

    Requests that one place makes at the same time arrive in any order. So the first run ties each ordinal to
    its request's content, and later runs give an equal request the same answer.
    """

    def __init__(
        self,
        case: Case,
        shapes: Mapping[Topic, Schema],
        scripted: Scripted | None,
        blanked: Callable[[Any], Any],
    ) -> None:
        self._case, self._shapes, self._scripted = case, shapes, scripted
        self._blanked = blanked
        """Puts labels in place of secrets, which no mutation may see. The mock server restores them."""
        self.slots: dict[Path, Slot] = {}
        """Each answer that some run asked for."""
        self._by_content: dict[int, list[Path]] = defaultdict(list)
        self._lock = threading.Lock()

    def steering(self, probes: Message, *, runs_tools: bool) -> Steering:
        """Return the steering for one run."""
        taken: set[Path] = set()

        def model(request: Request, _: Reply) -> Reply:
            def ask(path: Path) -> Slot:
                tools = {tool["name"]: tool.get("parameters") or {} for tool in offered_tools(request)}
                topic = topic_of("reply", str(path[1]))
                slot = Slot(topic, path, None, reply_schema(request), tools, requires_call(request))
                scripted = self._scripted(request) if self._scripted else None
                plain = written_reply(scripted) if scripted else plain_reply(slot, self._shapes.get(topic))
                return self._filled(slot, plain)

            place = ("replies", request.place or OUTSIDE_NODES)
            return WrittenReply.model_validate(self._answer(place, request.key(loose=True), taken, ask)).reply

        def web(request: WebRequest, stubbed: WebReply | None) -> WebReply:
            def ask(path: Path) -> Slot:
                slot = Slot(topic := topic_of("http", str(path[1])), path, None)
                if stubbed:
                    return self._filled(slot, stubbed.model_dump(include={"status", "body"}))
                return self._filled(slot, plain_web_reply(slot, self._shapes.get(topic)))

            place = (
                "http",
                f"{request.place or OUTSIDE_NODES} {request.method} {_endpoint(self._blanked(request.url))}",
            )
            content = re.sub(GENERATED, "", request.model_dump_json())
            reply = WrittenWebReply.model_validate(self._answer(place, content, taken, ask)).reply
            return reply.model_copy(update={"headers": stubbed.headers}) if stubbed else reply

        raises = {name: {"times": None} | how for name, how in self._case.data.get("raises", {}).items()}
        return Steering(model, web, runs_tools, probes | {"raises": raises})

    def _filled(self, slot: Slot, plain: dict[str, Any]) -> Slot:
        chosen = self._case.at(slot.path)
        return replace(slot, value=self._blanked(plain) if chosen is None or chosen is REMOVED else chosen)

    def _answer(self, place: Path, content: str, taken: set[Path], ask: Callable[[Path], Slot]) -> Any:
        with self._lock:
            alike = [path for path in self._by_content[hash(content)] if path not in taken]
            here = [path for path in alike if path[:2] == place]
            # An equal request from another place is from a node that the other side has renamed.
            free = ((*place, number) for number in range(len(taken) + 1) if (*place, number) not in taken)
            path = next(iter(here or alike), None) or next(free)
            taken.add(path)
            if path not in self.slots:
                self.slots[path] = ask(path)
                self._by_content[hash(content)].append(path)
            return self.slots[path].value


def _endpoint(url: str) -> str:
    """Return the host, and the start of the path as far as it is plain words and so holds no argument."""
    host, slash, path = url.partition("?")[0].split("://", 1)[-1].partition("/")
    fixed = re.match(r"(?:/(?:[a-z_]+|v\d+)(?=/|$)){0,3}", slash + path)
    return f"{host}{fixed[0] if fixed else ''}"
