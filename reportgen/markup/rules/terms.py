"""[words]{.prior}, and likewise for the likelihood and the posterior."""

import re

from markdown_it.rules_inline import StateInline

from reportgen.markup.roles import ROLE_NAMES

_CLASS = re.compile(r"\{\.(\w+)\}")


def coloured_term(state: StateInline, silent: bool) -> bool:
    if state.src[state.pos] != "[":
        return False
    end = state.md.helpers.parseLinkLabel(state, state.pos)
    named = _CLASS.match(state.src, end + 1, state.posMax) if end > 0 else None
    role = named and ROLE_NAMES.find(named[1])
    if not named or not role:
        return False
    if not silent:
        state.push("styled_open", role, 1)
        limit, state.pos, state.posMax = state.posMax, state.pos + 1, end
        state.md.inline.tokenize(state)
        state.posMax = limit
        state.push("styled_close", role, -1)
    state.pos = named.end()
    return True
