"""The words that the kinds about a diagnostic test share."""

from reportgen.reading.keywords import Words

TEST_KEYS = Words(sensitivity="sensibilidade", specificity="especificidade")
SCREENING_PARTS = TEST_KEYS | Words(tables="tabelas", ppv="vpp", npv="vpn")
