"""What the cells of one column are like: the evidence from which its reading is chosen."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ecb.core.arrays import Array
from ecb.tables import cells

NEARLY_ALL = 0.9
_MULTIPLIERS = ("k", "m", "mn", "b", "bn")  # `1.2k` beside `950` has no unit that could be dropped


class Profile:
    """The distinct values of a column, and what they would be under either decimal mark.

    `levels` are all of them, and `text` those that are no sign of a missing value.
    """

    def __init__(self, name: str, raw: pa.Array) -> None:
        self.name = name
        self.stored_as_codes = pa.types.is_dictionary(raw.type)
        tally = pc.value_counts(cells.tidied(raw).drop_null())
        self.levels, self.level_counts = tally.field("values"), np.asarray(tally.field("counts"))
        self.filled_share = self.level_counts.sum() / len(raw)
        filled = cells.is_filled(self.levels)
        self.text, self.counts = self.levels.filter(filled), self.level_counts[filled]
        self.unit = self._unit()
        self.amounts = cells.without_unit(self.text, self.unit)
        self.point, self.comma = cells.numbers(self.amounts, "."), cells.numbers(self.amounts, ",")
        parsed = ~(np.isnan(self.point) & np.isnan(self.comma))
        few_words = parsed.sum() > 5 * (~parsed).sum()
        self.numeric = self.share(parsed) >= NEARLY_ALL or (self.share(parsed) > 0.5 and few_words)
        self.integers = self.point[parsed] if (np.floor(self.point) == self.point)[parsed].all() else None
        lead = self.counts @ (np.isnan(self.comma).astype(int) - np.isnan(self.point))
        self.mark = None if not (self.numeric and lead) else "." if lead > 0 else ","

    def share(self, chosen: Array) -> float:
        """The share of the filled cells that hold the `chosen` values of `text`."""
        return float(self.counts @ chosen / max(1, self.counts.sum()))

    def percent(self, mark: str) -> float:
        """The value of `1%`: a hundredth, unless the cells without the sign look like percentages too."""
        sizes = np.abs(self.point if mark == "." else self.comma)
        has_sign = cells.matches(self.text, "%")
        signed, bare = sizes[has_sign & (sizes > 0)], sizes[~has_sign & (sizes > 0)]
        halfway = 10  # between a ratio of 1 and one of 100
        return 1.0 if len(signed) and len(bare) and np.median(signed) < halfway * np.median(bare) else 0.01

    def _unit(self) -> str:
        """The one unit that the numbers have, such as `kg`. Several could not be compared, and are none."""
        units = cells.units(self.text)
        tally = pc.value_counts(units.drop_null()).to_pylist()
        commonest = max(tally, key=lambda entry: entry["counts"], default=None)
        if commonest is None or commonest["counts"] < 3:  # `5more` beside 2, 3 and 4 is a category
            return ""
        unit = commonest["values"]
        share = self.share(np.asarray(pc.equal(units, unit).fill_null(False)))
        needed = 1.0 if unit in _MULTIPLIERS else NEARLY_ALL * self.share(np.asarray(units.is_valid()))
        return unit if share >= needed else ""
