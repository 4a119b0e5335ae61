"""Help without Python's names for types, such as `<bool>` and `<list[Path]>`, for typer's `cls=`."""

from typing import Any

from typer.core import TyperArgument, TyperCommand, TyperGroup, TyperOption


def _with_bare_switches(params: list[Any]) -> list[Any]:
    """A switch takes no value, so nothing stands after it. That goes for `--help` too, which typer adds itself."""
    for param in params:
        if isinstance(param, TyperOption) and param.is_flag:
            param.metavar = ""
    return params


class PlainGroup(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return _with_bare_switches(super().get_params(ctx))


class PlainCommand(TyperCommand):
    """Typer's list of arguments always names their types, so they are described below the command's own text."""

    def __init__(self, *args: Any, **more: Any) -> None:
        super().__init__(*args, **more)
        self._arguments = [param for param in self.params if isinstance(param, TyperArgument)]
        for argument in self._arguments:
            argument.hidden = True
        self.help = "\n\n".join([self.help or "", *(f"{one.metavar}: {one.help}" for one in self._arguments)]).strip()

    def get_params(self, ctx: Any) -> list[Any]:
        return _with_bare_switches(super().get_params(ctx))

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        names = [f"{one.metavar}{'...' * (one.nargs != 1)}" for one in self._arguments]
        pairs = zip(names, self._arguments, strict=True)
        return [*(name if one.required else f"[{name}]" for name, one in pairs), "[OPTIONS]"]
