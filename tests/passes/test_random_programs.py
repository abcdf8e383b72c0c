"""Random programs agree between -O0 and the tuned path. agree.py makes longer runs."""

import agree
import pytest


@pytest.mark.parametrize("first", range(0, agree.BATCH * len(agree.CPUS), agree.BATCH))
def test_the_tuned_path_agrees_with_the_plain_one(first):
    agree.check_batch(range(first, first + agree.BATCH))
