"""Writing YAML that `document` reads back as the same data."""

import re
from typing import Any

import yaml

from verify_claims._files.document import WrittenFloat

_FLOAT = "tag:yaml.org,2002:float"


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def text(self, text: str) -> yaml.ScalarNode:
        # Outside of double quotes, U+0085 and U+2028 are written as the line ends that YAML takes them for.
        style = None if text.replace("\n", "").isprintable() else '"'
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)

    def number(self, number: WrittenFloat) -> yaml.ScalarNode:
        return self.represent_scalar(_FLOAT, number.text)


_Dumper.add_representer(str, _Dumper.text)
_Dumper.add_representer(WrittenFloat, _Dumper.number)
# PyYAML writes YAML 1.1, and would not quote text such as `1e5`, which 1.2 reads as a number.
_Dumper.add_implicit_resolver(_FLOAT, re.compile(r"-?(\.\d+|\d+\.\d*|\d+(?=[eE]))([eE][-+]?\d+)?$"), None)


def as_yaml(data: Any, *, inline: bool = False, width: int = 110) -> str:
    """Return the data as YAML. With `inline`, a list or mapping of scalars is written in brackets."""
    flow = None if inline else False
    return yaml.dump(
        data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, default_flow_style=flow, width=width
    )
