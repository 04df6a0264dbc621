"""A toy framework, for the example adapter: one step at a time, on one dict."""


class Flow:
    def __init__(self, first, max_steps=50):
        self.first, self.max_steps = first, max_steps
        self.steps, self.after = {}, {}

    def step(self, name, function, then=None, attempts=1):
        """`then` is the next step's name, or a function of the state that gives it. None ends the run."""
        self.steps[name] = function, attempts
        self.after[name] = then

    def run(self, state):
        name, count = self.first, 0
        while name is not None:
            if (count := count + 1) > self.max_steps:
                raise RuntimeError("too many steps")
            state = {**state, **self._attempt(name, state), "_last": name}
            name = self.after[name](state) if callable(self.after[name]) else self.after[name]
        return state

    def _attempt(self, name, state):
        function, attempts = self.steps[name]
        for _ in range(attempts - 1):
            try:
                return function(state)
            except Exception:
                continue
        return function(state)
