import pytest
from fuzzing import READERS, fuzz_reader


@pytest.mark.parametrize("name", READERS)
def test_any_input_gives_a_result_or_our_own_error(name):
    assert 0 < fuzz_reader(name, 1500) < 1500
