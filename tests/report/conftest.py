import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def houses():
    """Price rises with area, falls with age and is highest in the north. Noise does nothing."""
    rng, n = np.random.default_rng(0), 400
    table = pd.DataFrame(
        {
            "area": rng.uniform(40, 200, n).round(2),
            "age": rng.integers(0, 80, n),
            "town": rng.choice(["Málaga", "north", "south, far"], n),
            "noise": rng.normal(size=n).round(4),
            "sold": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 900, n), "D"),
        }
    )
    signal = 2 * table.area - 2 * table.age + 120 * (table.town == "north")
    table["price"] = (1000 + signal + rng.normal(0, 40, n)).round(1)
    table.loc[::17, "area"] = np.nan
    return table
