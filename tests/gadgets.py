"""A small package for the tests of docs checking, with one of each thing that a page can get wrong."""

PACKAGE = {
    "gadgets/__init__.py": """
        import warnings

        import gadgets.query
        from gadgets.core import *
        from gadgets.forwarding import *

        try:
            from gadgets.plotting import Plot
        except ImportError:
            pass


        def __getattr__(name):
            if name == "Lazy":
                return Client
            if name == "OldClient":
                warnings.warn("OldClient is deprecated: use Client", DeprecationWarning)
                return Client
            raise AttributeError(name)
    """,
    "gadgets/core.py": """
        from __future__ import annotations

        import contextlib, dataclasses, enum, functools, pathlib, warnings
        from collections.abc import AsyncIterator, Iterator
        from typing import TYPE_CHECKING, Any, Generic, Protocol, Self, TypeVar

        from pydantic import BaseModel, ConfigDict, Field, model_validator

        if TYPE_CHECKING:
            from gadgets.events import Event

        T = TypeVar("T")

        class Mode(enum.Enum):
            FAST = 1

        class Reply(BaseModel):
            text: str = ""

        class Looper(BaseModel):
            name: str
            max_loops: int = 3
            kind: str = Field("a", alias="type")

        class Renaming(BaseModel):
            size: int = 0

            @model_validator(mode="before")
            @classmethod
            def old_names(cls, data):
                if "length" in data:
                    data["size"] = data.pop("length")
                return data

        class Free(BaseModel):
            model_config = ConfigDict(extra="allow")

        @dataclasses.dataclass
        class Point:
            x: int
            y: int = 0

        class Box(Generic[T]):
            def open(self) -> T: ...

        class Speaker(Protocol):
            def say(self): ...

        class Dynamic:
            def __getattr__(self, name): ...

        class Watched(Generic[T]):
            def __get__(self, instance, owner) -> T: ...

        class Stubbed:
            if TYPE_CHECKING:
                def __getattr__(self, name): ...

        def logged(function):
            @functools.wraps(function)
            def wrapper(*args, **kwargs):
                return function(*args, **kwargs)
            return wrapper

        def with_session(function):
            @functools.wraps(function)
            def wrapper(*args, **kwargs):
                return function("session", *args, **kwargs)
            return wrapper

        class Client:
            def __init__(self, url, *, timeout=1, verify=None):
                pathlib.Path(__file__).with_name("constructed").touch()
                if verify is not None:
                    warnings.warn("verify is deprecated", DeprecationWarning)
                self.origin = Point(0)

            def connect(self):
                self.socket = 1

            def retrying(self) -> Self: ...
            def __enter__(self: T) -> T: ...
            def ask(self, prompt) -> Reply | None: ...
            async def ask_later(self, prompt) -> Reply: ...
            async def events(self) -> AsyncIterator[Event]: yield
            def history(self) -> list[Reply]: ...
            def boxed(self) -> Box[Reply]: ...
            def anything(self) -> Any: ...
            def parsed(self) -> BaseModel: ...
            def speaker(self) -> Speaker: ...
            def load(self, kind: type[T]) -> T: ...

            @property
            def last(self) -> Reply: ...

            @contextlib.contextmanager
            def batch(self, size=1) -> Iterator[Point]: yield

            @logged
            def send(self, body) -> Reply: ...

            def flush(self):
                warnings.warn("flush is deprecated", DeprecationWarning)

        @with_session
        def query(session, text): ...
    """,
    "gadgets/events.py": """
        class Event:
            at = 0

        class Started(Event):
            node = ""
    """,
    "gadgets/more_events.py": """
        from gadgets.events import Event

        class TextChunk(Event):
            content = ""
    """,
    "gadgets/forwarding.py": """
        import warnings

        from pydantic import BaseModel, ConfigDict, model_validator

        class Settings(BaseModel):
            model_config = ConfigDict(extra="forbid")
            retries: int = 0

            @model_validator(mode="before")
            @classmethod
            def advise(cls, data):
                if sorted(set(data)) == ["tries"]:
                    raise ValueError("write retries")
                return data

        class Lenient(BaseModel):
            schema_name: str = ""

        class Roomy(BaseModel):
            model_config = ConfigDict(extra="allow")

        class Service:
            def __init__(self, name="", **kwargs):
                self.settings = Settings(**kwargs)

        class Special(Service):
            def __init__(self, level=0, **kwargs):
                super().__init__(**kwargs)

        class Keeper:
            def __init__(self, **kwargs):
                self.extras = Roomy(**kwargs)

            def use(self):
                return self.extras.colour

        class Bag:
            def __init__(self, **kwargs):
                self.items = kwargs

        class Sack(Bag):
            def __init__(self, **kwargs):
                kwargs.get("weight")
                super().__init__(**kwargs)

        def store(**kwargs):
            return Lenient(**kwargs)

        def connect(**kwargs):
            from gadgets.core import Client

            return Client("url", **kwargs)

        def ask_once(**kwargs):
            from gadgets.core import Client

            with Client("url") as client:
                return client.ask(**kwargs)

        def build(model=None, **deprecated_kwargs):
            if (old := deprecated_kwargs.pop("llm", None)) is not None:
                warnings.warn("llm is deprecated", DeprecationWarning)
            if len(deprecated_kwargs) > 0:
                raise TypeError(f"unexpected {deprecated_kwargs}")

        KNOWN = {"dpi"}

        def draw(**options):
            unknown = set(options) - KNOWN
            if unknown:
                raise TypeError(unknown)

        def _no_more(rest):
            if rest:
                raise TypeError(rest)

        def paint(**kwargs):
            kwargs.pop("colour", None)
            _no_more(kwargs)

        def hook(**kwargs): ...
    """,
    "gadgets/kitchen/__init__.py": "from gadgets.kitchen._parts import Timer\n",
    "gadgets/kitchen/_parts.py": "class Timer: ...\n",
    "gadgets/kitchen/oven.py": """
        from __future__ import annotations

        import abc, asyncio, contextlib, dataclasses, enum, functools
        from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
        from typing import Annotated, Any, Generic, Literal, Optional, TypedDict, TypeGuard, TypeVar
        from typing import Unpack

        from pydantic import BaseModel, BeforeValidator, Field, SerializeAsAny, SkipValidation
        from pydantic import field_validator
        from pydantic.dataclasses import dataclass as validated_dataclass

        T = TypeVar("T")
        Heat = Literal["low", "high"]

        class Rack(str, enum.Enum):
            TOP = "top"

        class AnyRack(enum.Enum):
            TOP = "top"
            @classmethod
            def _missing_(cls, value): return cls.TOP

        class Tray(BaseModel):
            size: int = 1

        class Recipe(BaseModel):
            heat: Optional[Heat] = None
            rack: Rack = Field(Rack.TOP, alias="shelf")
            steps: list[Literal["mix", "bake"]] = []
            loose: Annotated[Heat, BeforeValidator(str.lower)] = "low"
            renamed: Heat = "low"
            tray: Optional[SerializeAsAny[Tray]] = None
            spare: SkipValidation[Tray] = None

            @field_validator("renamed", mode="before")
            @classmethod
            def old_names(cls, value): return value

        @validated_dataclass
        class Program:
            heat: Heat | None = None

        class Dials(TypedDict, total=False):
            heat: Heat

        @dataclasses.dataclass
        class Warming:
            degrees: int
            kind: Literal["warming"] = "warming"

        @dataclasses.dataclass
        class Baked:
            minutes: int
            kind: Literal["baked"] = "baked"

        class Either:
            def __enter__(self): ...
            def __aenter__(self): ...
            def __await__(self): ...

        class Count(int):
            def __call__(self): return self

        def in_thread(function):
            @functools.wraps(function)
            async def wrapper(*args, **kwargs):
                return function(*args, **kwargs)
            return wrapper

        def blocking_if_possible(function):
            @functools.wraps(function)
            def wrapper(*args, **kwargs):
                if asyncio._get_running_loop():
                    return function(*args, **kwargs)
                return asyncio.run(function(*args, **kwargs))
            return wrapper

        class Oven:
            def __init__(self, heat: Heat = "low", rack: Rack | None = None, name: Heat | str = ""): ...
            def set(self, heat: Optional[Heat], level: Literal[1, 2] = 1) -> Tray:
                return "medium" == heat and Tray()
            def serve(self, food: Baked | None, later: Awaitable[Baked] | None = None): ...
            def pick(self, which: Literal["all"] | Sequence[str]): ...
            def off(self) -> None: print("off")
            def anything(self) -> Any: ...
            def either(self) -> Either: ...
            def maybe_later(self) -> Tray | Awaitable[Tray]: ...
            def trays(self) -> Iterator[Tray]: yield
            async def bake(self) -> Baked: return Baked(1)
            async def clean(self): return None
            async def watch(self) -> AsyncIterator[Warming | Baked]: yield
            @contextlib.contextmanager
            def opened(self): yield
            @contextlib.asynccontextmanager
            async def lit(self): yield
            @in_thread
            def cool(self) -> Tray: return Tray()
            @blocking_if_possible
            async def vent(self) -> Tray: return Tray()
            @property
            def tray(self) -> Tray: ...
            @functools.cached_property
            def label(self) -> str: ...
            @property
            def alarm(self) -> Callable[[], None]: ...
            @property
            def loaves(self) -> int: return Count()

        class Source(abc.ABC):
            @abc.abstractmethod
            async def stream(self) -> AsyncIterator[Tray]: ...
            def close(self) -> None: ...

        class Remote(Source):
            async def close(self): ...

        class BaseHooks(Generic[T]):
            async def on_baked(self, event): ...
            def describe(self, event, style): ...

        Hooks = BaseHooks[int]

        class Pan:
            def rinse(self, other):
                self.__dict__["wet"] = True
                vars(self).update(clean=True)
                lid = Tray()
                lid.dented = True

        class Pot:
            def fill(self, key):
                self.__dict__[key] = True

        def preheat(**dials: Unpack[Dials]): return dials
        def is_baked(thing) -> TypeGuard[Baked]: ...
        def stamp(item): item.stamped = True
        def season(pan): pan.seasoned = True
        def weigh(thing: Pan): thing.grams = 1
    """,
    "gadgets/plotting.py": "import absent_plotter\n\nclass Plot: ...\n",
    "gadgets/query.py": "class Plan: ...\n",
    "gadgets/broken.py": "raise RuntimeError('no licence')\n",
    "gadgets/stores/memory/__init__.py": "",
    "gadgets-1.0.dist-info/METADATA": """
        Metadata-Version: 2.1
        Name: gadgets
        Version: 1.0
        Description-Content-Type: text/markdown

        # Gadgets

        ```python
        from gadgets import Nothing
        ```
    """,
}
