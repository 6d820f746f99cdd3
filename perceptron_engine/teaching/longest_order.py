"""How short and how long an exercise can be when any mistake may be corrected next."""

from .hand_forms import HandForm, State

_MOST_STATES = 2000


def has_order_longer_than(form: HandForm, updates: int) -> bool:
    """Also true if there are too many orders to tell."""
    return not every_order_takes(form, 0, updates)


def every_order_takes(form: HandForm, fewest: int, most: int) -> bool:
    """Whether each ends within this range of updates. False if there are too many orders to tell."""
    states: set[State] = {form.start}
    searched = 0
    for done in range(most + 1):
        searched += len(states)
        if searched > _MOST_STATES:
            return False
        mistakes = {state: form.mistakes(state) for state in states}
        if done < fewest and not all(mistakes.values()):
            return False
        states = {form.after(state, [point]) for state, points in mistakes.items() for point in points}
    return not states
