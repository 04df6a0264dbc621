"""Writes a reproducer for a keyword argument that is rejected or ignored."""

from verify_claims._programs import code, scripts

# A model's signature shows one name for each field, and the model does not always accept that name.
_ON_MODEL = """\
import inspect

def accepts(model, keyword):
    config, own = getattr(model, "model_config", {}), inspect.signature(model.__init__).parameters.values()
    names = [p.name for p in own if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]
    for name, field in getattr(model, "model_fields", {}).items():
        alias = field.validation_alias or field.alias
        if alias and config.get("validate_by_alias", True):
            names += [getattr(choice, "path", [choice])[0] for choice in getattr(alias, "choices", [alias])]
        if not alias or config.get("populate_by_name") or config.get("validate_by_name"):
            names.append(name)
    return keyword in names or "allow" == config.get("extra")"""

_IN_PACKAGE = '''\
import pathlib, re, sys

def reads(model, keyword):
    """The model keeps any keyword. It has an effect only if the model's package looks at it."""
    package = sys.modules[model.__module__.partition(".")[0]]
    folders = getattr(package, "__path__", [])
    files = [file for folder in folders for file in pathlib.Path(folder).rglob("*.py")]
    texts = (pathlib.Path(file).read_text("utf-8", "replace") for file in files or [package.__file__])
    return any(re.search(rf"\\b{keyword}\\b", text) for text in texts)'''


def script(setup: str, value: str, keyword: str, judged_by: str) -> str:
    """Return a script that checks whether `value`, the keyword's final receiver, uses the keyword."""
    if judged_by == "fields":
        look = f"accepts({value}, {code.literal(keyword)})"
        return scripts.question(f"{setup.rstrip()}\n{_ON_MODEL}", look, True)
    if judged_by == "extras":
        return scripts.question(
            f"{setup.rstrip()}\n{_IN_PACKAGE}", f"reads({value}, {code.literal(keyword)})", True
        )
    if judged_by == "refusal":  # the callee raises for the keyword, or passes its own value for it
        pattern = code.literal(rf"""["']{keyword}["'] in |\b{keyword}=""")
        look = f"not re.search({pattern}, inspect.getsource({value}))"
        return scripts.question(f"{setup.rstrip()}\nimport inspect, re", look, True)
    parameters = f"inspect.signature({value}).parameters.values()"
    look = f"{code.literal(keyword)} in [p.name for p in {parameters} if p.kind != p.POSITIONAL_ONLY]"
    if judged_by == "text":
        look += (
            f"\nobserved |= {code.literal(repr(keyword))} in inspect.getsource({value}).replace('\"', \"'\")"
        )
    return scripts.question(f"{setup.rstrip()}\nimport inspect", look, True)
