"""How long an exercise can take when any mistake may be corrected next."""

from .hand_forms import HandForm, State

_MOST_STATES = 2000


def has_order_longer_than(form: HandForm, updates: int) -> bool:
    """Also true if there are too many orders to tell."""
    states: set[State] = {form.start}
    searched = 0
    for _ in range(updates + 1):
        searched += len(states)
        if searched > _MOST_STATES:
            return True
        states = {form.after(state, [point]) for state in states for point in form.mistakes(state)}
    return bool(states)
