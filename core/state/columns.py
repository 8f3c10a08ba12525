"""A table of NumPy columns that grows cheaply, one row at a time."""

from typing import Any, Self

import numpy as np

from ..arrays import Array

SPARE_ROWS = 4096
_REMEMBERED = 64


def column(dtype: Any, default: Any = 0) -> Array:
    return np.array([default], dtype)


class Columns:
    """A subclass declares its columns with `column`; on an instance each is an array of `len` rows."""

    def __init__(self) -> None:
        declared = vars(type(self)).items()
        self._defaults = {name: value for name, value in declared if isinstance(value, np.ndarray)}
        self._room = {name: default[:0] for name, default in self._defaults.items()}
        self._rows = 0
        self._found: dict[tuple[str, int], tuple[Array, int]] = {}
        vars(self).update(self._room)

    def __len__(self) -> int:
        return self._rows

    def extend(self, count: int, **values: Any) -> None:
        self.grow(count)
        for name, default in self._defaults.items():
            self._room[name][self._rows - count : self._rows] = values.get(name, default)

    def grow(self, count: int) -> None:
        """Adds rows for the caller to fill."""
        start, end = self._rows, self._rows + count
        for name, room in self._room.items():
            if end > len(room):
                self._room[name] = np.empty(end + max(SPARE_ROWS, end // 8), room.dtype)
                self._room[name][:start] = room[:start]
            setattr(self, name, self._room[name][:end])
        self._rows = end

    def rows_with(self, name: str, value: int) -> Array:
        """For a column that never changes. Asked again, it searches only the rows added since."""
        rows, searched = self._found.pop((name, value), (np.zeros(0, int), 0))
        rows = np.append(rows, searched + np.flatnonzero(getattr(self, name)[searched:] == value))
        self._found[name, value] = rows, self._rows
        if len(self._found) > _REMEMBERED:
            del self._found[next(iter(self._found))]
        return rows

    def arrays(self) -> dict[str, Array]:
        return {name: getattr(self, name) for name in self._defaults}

    def taken(self, rows: Array) -> Self:
        """A copy of these rows."""
        return self._holding(len(rows), {name: values[rows] for name, values in self.arrays().items()})

    def copy(self) -> Self:
        return self._holding(len(self), self.arrays())

    def _holding(self, count: int, arrays: dict[str, Array]) -> Self:
        twin = type(self)()
        twin.extend(count, **arrays)
        return twin
