import pytest

from mipguide import InputError
from mipguide.fitting.budget import Budget


@pytest.mark.parametrize(
    ("text", "seconds"), [("90s", 90), ("1.5H", 5400), ("1h 30min", 5400), ("15 minutes", 900)]
)
def test_budgets_as_people_type_them(text, seconds):
    assert Budget.parse({"budget": text}).budget == seconds


@pytest.mark.parametrize("text", ["30", "soon", "1:30", "-5m", "2s"])
def test_an_unclear_or_tiny_budget_is_refused(text):
    with pytest.raises(InputError, match="budget"):
        Budget.parse({"budget": text})
