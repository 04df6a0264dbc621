import datetime
import time
from pathlib import Path

import click
from filelock import Timeout

from verify_claims._errors import InputError, suggest
from verify_claims._targets import cache
from verify_claims._targets.cache import Slot
from verify_claims._targets.exports import Export, exports
from verify_claims._wording import counted

_DAY = 24 * 60 * 60


@click.group("envs", invoke_without_command=True)
@click.pass_context
def command(context: click.Context) -> None:
    """List or prune the cached environments that were built for targets, and exported git refs.

    \b
    Examples:
      verify-claims envs
      verify-claims envs prune --days 7
    """
    if context.invoked_subcommand is None:
        context.invoke(list_)


@command.command("list")
def list_() -> None:
    """List each environment with its last use, size and packages.

    \b
    Example:
      verify-claims envs list
    """
    slots = sorted(_cached(), key=lambda slot: slot.last_used(), reverse=True)
    for slot in slots:
        size = sum(path.lstat().st_size for path in slot.folder.rglob("*")) / 1e6
        click.echo(
            f"{slot.key}  {datetime.date.fromtimestamp(slot.last_used())}  {size:5.0f} MB  {_describe(slot)}"
        )
    refs = sum(isinstance(slot, Export) for slot in slots)
    more = f" and {counted(refs, 'git export')}" if refs else ""
    click.echo(f"{counted(len(slots) - refs, 'environment')}{more} in {cache.root()}")


@command.command("prune")
@click.argument("keys", nargs=-1, metavar="[KEY]...")
@click.option("--days", type=click.FloatRange(0), default=30, show_default=True, help="Days since last use.")
@click.option("--all", "everything", is_flag=True, help="Remove every environment and export.")
def prune(keys: tuple[str, ...], days: float, everything: bool) -> None:
    """Remove the named environments, or else all that are unfinished or have not been used recently.

    \b
    Example:
      verify-claims envs prune --all
    """
    slots = {slot.key: slot for slot in _cached()}
    for key in keys:
        if key not in slots:
            raise InputError(f'there is no environment "{key}".{suggest(key, slots)}')
    stale = [
        key for key, slot in slots.items() if time.time() - slot.last_used() > days * _DAY or not slot.read()
    ]
    removed = 0
    for key in keys or (slots if everything else stale):
        try:
            with slots[key].lock().acquire(blocking=False):
                click.echo(f"removing {key}  {_describe(slots[key])}")
                slots[key].clear()
                removed += 1
        except Timeout:
            click.echo(f"keeping {key}, which is being built")
    kinds = "environments and git exports" if Export in map(type, slots.values()) else "environments"
    click.echo(f"Removed {removed} of {len(slots)} {kinds}.")


def _cached() -> list[Slot | Export]:
    return [*cache.slots(), *exports()]


def _describe(slot: Slot | Export) -> str:
    environment = slot.read()
    if environment is None:
        return "(unfinished or damaged)"
    if isinstance(environment, Path):
        return f"git export of {environment}"
    return f"{environment.runtime}  {' '.join(environment.requirements)}"
