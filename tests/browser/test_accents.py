from .ink import ACCENTED, misplaced_accents, page_of


def test_accents_clear_their_letters(open_tab, site):
    assert misplaced_accents(open_tab(page_of(site, ACCENTED), height=800)) == {}
