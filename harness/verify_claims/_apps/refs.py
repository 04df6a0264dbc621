"""An app as it is at a git ref: the same place in an export of that commit."""

from dataclasses import dataclass, replace
from pathlib import Path

from verify_claims._apps.app import App
from verify_claims._apps.folders import Location
from verify_claims._errors import InputError, shown
from verify_claims._targets.exports import Tree, export
from verify_claims._targets.git import Repository


@dataclass(frozen=True)
class AtRef:
    ref: str
    tree: Tree
    current: Location
    """Where the app is in the working tree."""

    @classmethod
    def read(cls, ref: str, current: Location) -> "AtRef":
        try:
            repository = Repository.around(current.project or current.base)
            return cls(ref, export(repository, repository.commit(ref)), current)
        except InputError as error:
            raise InputError(error.message, current.place) from None

    @property
    def location(self) -> Location:
        given, reference = self.current, self.current.reference
        file, _, name = reference.rpartition(":")
        if Path(file).is_absolute():
            reference = f"{self.tree.of(Path(file).resolve())}:{name}"
        project = given.project and self.tree.of(given.project)
        return replace(given, reference=reference, project=project, base=self.tree.of(given.base))

    def app(self) -> App:
        """Return the app. Refuse one that would run the working tree's code, or that lacks a file."""
        tree, code = self.tree, self.location.code()
        if code and not code.is_relative_to(tree.top):
            problem = f"git does not track {shown(code)}, so {self.ref} has no version of it"
            raise InputError(f"{problem}. Commit it, or compare two folders.", self.current.place)
        if code is None:
            self.current.app()  # a misspelt graph is reported with the user's own paths
        app = self.location.app()
        folders = _folders(app)
        for folder in folders:
            is_own = any(map(folder.is_relative_to, (tree.top, *tree.linked)))
            if folder.is_relative_to(tree.checkout) and not is_own:
                problem = f"at {self.ref}, the app names {folder} by its absolute path"
                advice = "so both sides would run that code. Use a relative path, or compare two folders."
                raise InputError(f"{problem}, {advice}", self.current.place)
        for path in tree.lacking:
            if any(tree.of(path).is_relative_to(one) or one.is_relative_to(tree.of(path)) for one in folders):
                fetch = f"git lfs fetch origin {tree.commit}" if tree.of(path).is_file() else None
                raise InputError(
                    f"this clone does not have {shown(path)} as it is at {self.ref}. Fetch it first: "
                    + (fetch or f"git submodule update --init && git -C {shown(path)} fetch"),
                    self.current.place,
                )
        return app

    def reads(self, app: App) -> list[Path]:
        """Return the working tree's ignored files that lie in the app's folders."""
        folders = _folders(app)
        return [path for path in self.tree.linked if any(map(self.tree.of(path).is_relative_to, folders))]


def _folders(app: App) -> list[Path]:
    return [app.root, *app.paths, *(folder for folder, _ in (app.project.packages if app.project else ()))]
