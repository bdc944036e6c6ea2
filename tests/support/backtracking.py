"""Finds text on which a regular expression takes more than linear time, by counting steps and not seconds.

The pattern's parse tree suggests texts of the form `start + piece * n + end`. A small backtracking matcher,
which tries things in the order that `re` does, counts its steps for growing n.
"""

import random
import re
import string
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import combinations, product
from re import _compiler, _parser
from re import _constants as op

_REPEATS = (op.MAX_REPEAT, op.MIN_REPEAT, op.POSSESSIVE_REPEAT)
_LOOKS = (op.ASSERT, op.ASSERT_NOT)
_CHARACTERS = (op.LITERAL, op.NOT_LITERAL, op.IN, op.ANY)
_AS_GOOD_AS_ENDLESS = 5000  # a smaller bound on a repeat makes its cost a constant
_MOST_STEPS = 100_000  # a match that takes more counts as slow
_WALKS = 3
_PAIRS = 10


@dataclass(frozen=True)
class Attack:
    start: str
    piece: str
    end: str

    def text(self, times: int) -> str:
        return self.start + self.piece * times + self.end


@cache
def slow_input(pattern: re.Pattern, method: str) -> Attack | None:
    """`method` is how the pattern is used: match, fullmatch, search, or any that goes on after a match."""
    tree = _parser.parse(pattern.pattern, pattern.flags)
    if not _has_endless_repeat(tree, pattern.flags):
        return None
    matcher = Matcher(pattern)
    attacks = dict.fromkeys(_Attacks(pattern).on(tree, pattern.flags, [""]))
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(50_000)  # the matcher recurses for each character
    try:
        return next(
            (each for each in attacks if all(_grows(matcher, method, each, n) for n in (4, 36))), None
        )
    finally:
        sys.setrecursionlimit(limit)


def _has_endless_repeat(nodes, flags) -> bool:
    return any(
        (kind in _REPEATS and value[1] >= _AS_GOOD_AS_ENDLESS)
        or any(_has_endless_repeat(*inner) for inner in _inside(kind, value, flags))
        for kind, value in nodes
    )


def _grows(matcher: "Matcher", method: str, attack: Attack, times: int) -> bool:
    """Where time is linear, each equal addition to the text adds the same number of steps."""
    try:
        one, two, three = (matcher.steps(attack.text(times * k), method) for k in (1, 2, 3))
    except OverflowError:
        return True
    return (three - two) - (two - one) > times * times / 5


@cache
def _test(kind, value, flags: int) -> Callable:
    """One character or anchor, judged by `re` itself."""
    state = _parser.State()
    state.flags = flags
    node = (kind, list(value) if kind is op.IN else value)
    return _compiler.compile(_parser.SubPattern(state, [node]), flags).match


def _leaf(kind, value, flags: int) -> Callable:
    flags = flags if flags & re.UNICODE and not flags & re.ASCII else flags & ~re.UNICODE | re.ASCII
    return _test(kind, tuple(value) if kind is op.IN else value, int(flags))


class Matcher:
    """Each node becomes a function from a position to the end of the whole match, or to None."""

    def __init__(self, pattern: re.Pattern, *, shorten_bounds: bool = True) -> None:
        self._shorten_bounds = shorten_bounds
        self._text, self._steps, self._whole, self._marks = "", 0, False, {}
        tree = _parser.parse(pattern.pattern, pattern.flags)
        self._run = self._sequence(tree, pattern.flags, self._finish)

    def steps(self, text: str, method: str) -> int:
        self.spans(text, method)
        return self._steps

    def spans(self, text: str, method: str) -> list[tuple[int, int]]:
        self._text, self._steps, self._whole = text, 0, method == "fullmatch"
        spans, at = [], 0
        while at <= len(text):
            self._marks = {}
            if (end := self._run(at)) is not None:
                spans.append((at, end))
            if method in ("match", "fullmatch") or (spans and method == "search"):
                break
            at = max(at + 1, end or 0)
        return spans

    def _finish(self, at):
        return None if self._whole and at < len(self._text) else at

    def _sequence(self, nodes, flags, then):
        for kind, value in reversed(list(nodes)):
            then = self._node(kind, value, flags, then)
        return then

    def _node(self, kind, value, flags, then):
        if kind in _CHARACTERS or kind is op.AT:
            return self._character(_leaf(kind, value, flags), int(kind is not op.AT), then)
        if kind is op.BRANCH:
            return _first_of([self._sequence(branch, flags, then) for branch in value[1]])
        if kind is op.SUBPATTERN:
            group, added, removed, inner = value
            inside = self._sequence(inner, (flags | added) & ~removed, self._mark((group, 1), then))
            return self._mark((group, 0), inside)
        if kind in (op.ATOMIC_GROUP, op.POSSESSIVE_REPEAT):
            inner = value if kind is op.ATOMIC_GROUP else [(op.MAX_REPEAT, value)]
            alone = self._sequence(inner, flags, int)
            return lambda at: None if (end := alone(at)) is None else then(end)
        if kind in _REPEATS:
            return self._repeat(*value, kind is op.MAX_REPEAT, flags, then)
        if kind in _LOOKS:
            back, look = value[1].getwidth()[0] * (value[0] < 0), self._sequence(value[1], flags, int)
            wanted = kind is op.ASSERT
            return lambda at: then(at) if (at >= back and look(at - back) is not None) == wanted else None
        if kind is op.GROUPREF:
            return self._reference(value, then)
        if kind is op.GROUPREF_EXISTS:
            yes, no = (self._sequence(branch or (), flags, then) for branch in value[1:])
            return lambda at: (yes if (value[0], 1) in self._marks else no)(at)
        assert kind is op.FAILURE, f"the matcher does not know {kind}"
        return lambda at: None

    def _character(self, test, width, then):
        def step(at):
            self._steps += 1
            if self._steps > _MOST_STEPS:
                raise OverflowError
            return then(at + width) if test(self._text, at) else None

        return step

    def _mark(self, key, then):
        def mark(at):
            before, self._marks = self._marks, self._marks | {key: at}
            if (end := then(at)) is None:
                self._marks = before
            return end

        return mark if key[0] else then

    def _reference(self, group, then):
        def same(at):
            wanted = self._text[self._marks.get((group, 0), 0) : self._marks.get((group, 1), 0)]
            return then(at + len(wanted)) if self._text.startswith(wanted, at) else None

        return same

    def _repeat(self, least, most, inner, is_greedy, flags, then):
        if self._shorten_bounds and most < _AS_GOOD_AS_ENDLESS:  # so that short texts reach the bound
            most = min(most, least + 2)
        rounds = []  # for each round under way, its number and where it began

        def again(at):
            done = rounds.pop()
            end = enter(at, done[0]) if at > done[1] or done[0] < least else then(at)
            rounds.append(done)
            return end

        def enter(at, count=0):
            if count >= least and not is_greedy and (end := then(at)) is not None:
                return end
            if count < most:
                rounds.append((count + 1, at))
                end = body(at)
                rounds.pop()
                if end is not None:
                    return end
            return then(at) if count >= least and is_greedy else None

        body = self._sequence(inner, flags, again)
        return enter


def _first_of(branches):
    def either(at):
        for branch in branches:
            if (end := branch(at)) is not None:
                return end
        return None

    return either


class _Attacks:
    """For each endless repeat: text that reaches it, something to repeat, and an end to spoil the match."""

    def __init__(self, pattern: re.Pattern) -> None:
        self._random = random.Random(0)
        source = pattern.pattern if isinstance(pattern.pattern, str) else pattern.pattern.decode("latin-1")
        leaves = list(_leaves(_parser.parse(pattern.pattern, pattern.flags), pattern.flags))
        tests = dict.fromkeys(_leaf(*leaf) for leaf in leaves)
        tests[re.compile(r"\w").match] = None  # for \b
        named = "".join(chr(code) for kind, value, _ in leaves for code in _codes(kind, value))
        kinds = {}  # one character for each set of tests that it passes
        for character in dict.fromkeys(" a0\n!" + named + source + string.printable + "é\0"):
            kinds.setdefault(tuple(bool(test(character)) for test in tests), character)
        self._alphabet = list(kinds.values())

    def on(self, nodes, flags, before: list[str]) -> Iterator[Attack]:
        """`before` is text that leads to these nodes, cut at each repeat on the way."""
        for at, (kind, value) in enumerate(nodes):
            for _ in range(_WALKS if kind not in _CHARACTERS else 0):
                pieces = self._walk(nodes[:at], flags, list(before))
                if kind in _REPEATS and value[1] >= _AS_GOOD_AS_ENDLESS:
                    yield from self._at_repeat(value[2], flags, pieces)
            for inner, inner_flags in _inside(kind, value, flags):
                yield from self.on(inner, inner_flags, self._walk(nodes[:at], flags, list(before)))

    def _at_repeat(self, inner, flags, pieces) -> Iterator[Attack]:
        tests = [_leaf(*leaf) for leaf in _leaves(inner, flags)]
        taken = [character for character in self._alphabet if any(test(character) for test in tests)]
        others = [character for character in self._alphabet if character not in taken]
        samples = ["".join(self._walk(inner, flags, [""])) for _ in range(_WALKS)]
        pairs = ["".join(pair) for pair in combinations(taken, 2)]
        pairs = self._random.sample(pairs, min(_PAIRS, len(pairs)))
        ends = ["", *(other + "\0" for other in self._random.sample(others, min(1, len(others))))]
        for piece, end in product((*taken, *samples, *pairs), ends):
            if piece:
                yield Attack("".join(pieces), piece, end)
        for cut, piece, end in product(range(len(pieces)), ("", *samples, *taken[:2]), ends):
            if again := "".join(pieces[cut:]) + piece:
                yield Attack("".join(pieces[:cut]), again, end)

    def _walk(self, nodes, flags, pieces: list[str]) -> list[str]:
        """Adds some text that the nodes match."""
        for kind, value in nodes:
            if kind is op.LITERAL:
                pieces[-1] += chr(value)
            elif kind in _CHARACTERS:
                fitting = list(filter(_leaf(kind, value, flags), self._alphabet))
                pieces[-1] += self._random.choice(fitting or [""])
            elif kind in _REPEATS:
                for _ in range(max(value[0], self._random.randrange(2))):
                    self._walk(value[2], flags, pieces)
                pieces += [""] if value[1] >= _AS_GOOD_AS_ENDLESS else []
            elif (inside := _inside(kind, value, flags)) and (
                kind not in _LOOKS or (kind is op.ASSERT and value[0] < 0)
            ):
                self._walk(*self._random.choice(inside), pieces)
        return pieces


def _inside(kind, value, flags) -> list:
    if kind is op.BRANCH:
        return [(branch, flags) for branch in value[1]]
    if kind is op.SUBPATTERN:
        return [(value[3], (flags | value[1]) & ~value[2])]
    if kind is op.ATOMIC_GROUP:
        return [(value, flags)]
    if kind is op.GROUPREF_EXISTS:
        return [(branch, flags) for branch in value[1:] if branch]
    return [(value[-1], flags)] if kind in _REPEATS or kind in _LOOKS else []


def _leaves(nodes, flags) -> Iterator[tuple]:
    for kind, value in nodes:
        if kind in _CHARACTERS:
            yield kind, value, flags
        for inner in _inside(kind, value, flags):
            yield from _leaves(*inner)


def _codes(kind, value) -> list[int]:
    if kind is op.IN:
        return [code for member in value for code in _codes(*member)]
    return [value[0]] if kind is op.RANGE else [value] if kind in (op.LITERAL, op.NOT_LITERAL) else []
