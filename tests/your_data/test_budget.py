"""All uploads share one memory budget, and a refusal harms nobody else."""

import numpy as np
import pandas as pd
import pytest

import core
from tests import harness
from tests.your_data.steps import one_step, upload
from ui.host.uploads import Budget


class Owner:
    pass


def test_shares_are_replaced_released_and_leave_room_for_small_ones():
    budget, (first, second, small) = Budget(1000), (Owner(), Owner(), Owner())
    budget.allot(first, 500)
    budget.allot(first, 800)
    with pytest.raises(core.InputError, match="no room"):
        budget.allot(second, 10)
    budget.allot(small, 4)
    budget.allot(first, 800)  # nobody loses what they hold
    del first
    budget.allot(second, 790)


def test_files_that_no_page_has_taken_count_too():
    with pytest.raises(core.InputError, match="no room"):
        Budget(1000, lambda: 700).allot(Owner(), 200)


@pytest.mark.slow
def test_a_full_server_refuses_large_files_and_serves_the_rest(visit):
    def padded(megabytes):
        return one_step(500).assign(note="x" * int(2000 * megabytes)).to_csv(index=False).encode()

    digits = pd.DataFrame(np.random.default_rng(0).integers(0, 9, (30_000, 10))).add_prefix("d")
    with harness.serve(env={"NEURARIUM_UPLOAD_MB": "20"}) as server:
        holder, late = (visit("/your-data?max_units=1", url=server.url) for _ in range(2))
        assert "500 rows used" in upload(holder, "held.csv", padded(1.2)).text()
        assert "40 rows used" in upload(late, "a.csv", one_step(40).to_csv().encode()).text()
        for too_large in (padded(9), padded(1.2)):  # to arrive, and to be read
            text = upload(late, "b.csv", too_large).text()
            assert "no room" in text and "a.csv: 40 rows used" in text
        assert "no room" in upload(late, "fit.csv", digits.to_csv(index=False).encode()).text()

        assert "500 rows used" in holder.set("seed", 1).text()
        holder.click("Forget")
        text = upload(late, "b.csv", padded(1.2)).text()
        assert "b.csv: 500 rows used" in text and "no room" not in text
        assert "Traceback" not in server.log.read_text()
