"""Names and texts that could be taken for syntax, and workflows that use them."""

import ast
import re

from verify_claims._workflows.expressions import FUNCTIONS

NAMES = [
    *("no", "on", "null", "1.10", "007", "class", "self", "state", "trace", "build", "items", "None"),
    *("await", "__proto__", "constructor", "_hidden", "model_config", "a b", "a-b", "a_b", "A_B", "a.b"),
    *("é", "节点", "🙂", 'q"uote', "it's", '"""', "back\\", "\\n", "{value}", "{0}", "%s", "%(x)s"),
    *("${INJECTED}", "`tick`", "$1", "{{ INJECTED }}", '"+INJECTED+"', "'+INJECTED+'", "a\nINJECTED"),
    *("a\rINJECTED", "a\u2028INJECTED", "a\x00b", "# INJECTED", "a\x85b", "a\x0cb", "time.sleep", "x" * 120),
]


class Renamer:
    """Gives every node and key of a workflow one of NAMES."""

    def __init__(self, random):
        self._unused = random.sample(NAMES, len(NAMES))
        self.given = {"START": "START", "END": "END"}

    def name(self, old):
        if isinstance(old, list):
            return [self.name(item) for item in old]
        if old not in self.given:
            self.given[old] = self._unused.pop()
        return self.given[old]

    def graph(self, graph):
        return self._changed(
            graph,
            state=self._keys,
            input=self._keys,
            tasks=self.name,
            nodes=lambda nodes: {self.name(name): self._node(node or {}) for name, node in nodes.items()},
            edges=lambda edges: [re.sub(r"\w+", lambda name: self.name(name[0]), edge) for edge in edges],
            routes=lambda routes: {self.name(name): [*map(self._case, of)] for name, of in routes.items()},
            steps=lambda steps: [*map(self._step, steps)],
        )

    def _changed(self, part, **changes):
        if not isinstance(part, dict):
            return part
        return {key: changes[key](old) if old and key in changes else old for key, old in part.items()}

    def _keys(self, values):
        return {self.name(key): value for key, value in values.items()}

    def _case(self, case):
        return self._changed(case, to=self.name, **{"if": self._expression})

    def _step(self, step):
        return self._changed(step, run=self._keys, edit=self._keys, input=self._keys, workflow=self.graph)

    def _node(self, node):
        return self._changed(
            node,
            set=self._keys,
            count=self.name,
            goto=self.name,
            graph=self.graph,
            compute=lambda values: {self.name(key): self._expression(text) for key, text in values.items()},
            pause=lambda pause: self._changed(pause, into=self.name),
            map=lambda of: self._changed(
                {"as": "item"} | of, over=self.name, to=self.name, **{"as": self.name}
            ),
        )

    def _expression(self, text):
        tree = ast.parse(str(text), mode="eval")
        for part in ast.walk(tree):
            if isinstance(part, ast.Name) and part.id not in (*FUNCTIONS, "true", "false", "null"):
                part.id = f"state[{self.name(part.id)!r}]"
        return ast.unparse(tree)
