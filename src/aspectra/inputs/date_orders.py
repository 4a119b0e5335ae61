"""For each file, whether its dates have the day or the month first."""

from collections import Counter
from collections.abc import Callable, Mapping

from aspectra.base import notes
from aspectra.errors import AmbiguousError
from aspectra.inputs.dates import ORDERS, Day
from aspectra.inputs.per_file import for_file

_DAYS_OF_A_MONTH = 3  # distinct dates, from which it is no accident that one order puts them all in one month


def infer_orders(
    column: str, files: Mapping[str, Counter[Day]], given: Mapping[str, str], example: Callable[[str, Day], str]
) -> dict[str, str]:
    """Each file's order: the one that its dates prove, or that is given, or likely, or that of all other files."""
    proofs = {
        file: {ORDERS[day.dmy is None]: day for day in days if any(day) and not all(day)}
        for file, days in files.items()
    }
    either = {file: [day for day in days if all(day) and day.dmy != day.mdy] for file, days in files.items()}
    proven = {file: min(proof) for file, proof in proofs.items() if len(proof) == 1}
    orders = dict(given) | proven if len(files) > 1 else proven | dict(given)
    undecided = [file for file in files if file not in orders and (proofs[file] or either[file])]
    for file in undecided:
        if not proofs[file] and (order := _likely(either[file], example(file, either[file][0]), bool(proven))):
            orders[file] = order
    others = set(orders.values())
    for file in (file for file in undecided if file not in orders):
        if proofs[file] or len(others) != 1:
            shown = " and ".join(repr(example(file, day)) for day in proofs[file].values() or either[file][:1])
            cause = "differ in what comes first" if proofs[file] else "could have the day or the month first"
            alone = f", or for this file alone with {for_file('--date-order', file, 'dmy')}" * (len(files) > 1)
            raise AmbiguousError(
                f"In the date column {column!r}{f' of {file}' * (len(files) > 1)}, {shown} {cause}. "
                f"Say which with --date-order dmy|mdy{alone}."
            )
        orders[file] = min(others)
    for file in undecided[:1]:
        shown = repr(example(file, either[file][0])) + f" in {file}" * (len(files) > 1)
        first = "day" if orders[file] == ORDERS[0] else "month"
        notes.inform(f"Dates such as {shown} are read with the {first} first (--date-order says otherwise).")
    return dict.fromkeys(files, ORDERS[0]) | orders


def _likely(days: list[Day], example: str, has_days: bool) -> str | None:
    """01/03, 02/03 and 05/03 are days in March. But 01/01, 01/02 and 01/03 may be months, unless `has_days`."""
    for place, order in enumerate(ORDERS if len(days) >= _DAYS_OF_A_MONTH else ()):
        months = {(read.year, read.month) for day in days if (read := day[place])}
        if len(months) == 1 and (has_days or min(months)[1] > 1):
            return order
    return "dmy" if example.partition(" ")[0].count(".") >= 2 else None  # 01.03.2025
