from samedeal_client import Deal
from samedeal_client.terminal.views.summary import deal_check
from tests.client.samples import race_of


def test_a_deal_that_breaks_the_commitment_is_called_out():
    promised, swapped = Deal(seed="a" * 32), Deal(seed="b" * 32)
    commitment = promised.commitment("athena")
    assert "matches" in deal_check(race_of("athena", [], deal=promised), commitment)[0]
    assert "WARNING" in deal_check(race_of("athena", [], deal=swapped), commitment)[0]
