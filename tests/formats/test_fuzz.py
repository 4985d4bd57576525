import pytest

from devtools.fuzz import PARSERS, fuzz


@pytest.mark.parametrize("parser", PARSERS)
def test_damaged_input_gives_records_or_an_error_that_quotes_nothing(parser):
    assert fuzz(parser, seed=0, cases=40) == (40, {})
