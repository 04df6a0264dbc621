import datetime
import time

import click
from filelock import Timeout

from verify_claims._errors import InputError, suggest
from verify_claims._targets import cache
from verify_claims._targets.cache import Slot
from verify_claims._wording import counted

_DAY = 24 * 60 * 60


@click.group("envs", invoke_without_command=True)
@click.pass_context
def command(context: click.Context) -> None:
    """List or prune the cached environments that were built for targets.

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
    slots = sorted(cache.slots(), key=Slot.last_used, reverse=True)
    for slot in slots:
        size = sum(path.lstat().st_size for path in slot.folder.rglob("*")) / 1e6
        click.echo(
            f"{slot.key}  {datetime.date.fromtimestamp(slot.last_used())}  {size:5.0f} MB  {_describe(slot)}"
        )
    click.echo(f"{counted(len(slots), 'environment')} in {cache.root()}")


@command.command("prune")
@click.argument("keys", nargs=-1, metavar="[KEY]...")
@click.option("--days", type=click.FloatRange(0), default=30, show_default=True, help="Days since last use.")
@click.option("--all", "everything", is_flag=True, help="Remove every environment.")
def prune(keys: tuple[str, ...], days: float, everything: bool) -> None:
    """Remove the named environments, or else all that are unfinished or have not been used recently.

    \b
    Example:
      verify-claims envs prune --all
    """
    slots = {slot.key: slot for slot in cache.slots()}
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
    click.echo(f"Removed {removed} of {len(slots)} environments.")


def _describe(slot: Slot) -> str:
    environment = slot.read()
    if environment is None:
        return "(unfinished or damaged)"
    return f"{environment.runtime}  {' '.join(environment.requirements)}"
