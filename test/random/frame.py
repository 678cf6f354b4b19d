"""The parts of a program from chains.py that do not depend on its nest: loops, arrays and calls.

Nothing here is traced. Subscripts stay within the axes by construction, and each array is allocated
with just the elements that its axes span.
"""

import math
import random
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from kernel import Lines, block, indent

T = TypeVar("T")
Call = dict[str, int]  # The values of the scalar parameters, and of `shift`.

APART = 9999  # The shift that gives `b` a block of its own. Any other makes it `a + shift`.
HELPERS = {
    "most": "static $ @most($ x, $ y) { return x > y ? x : y; }",
    "least": "static $ @least($ x, $ y) { return x < y ? x : y; }",
    "mix": "static $ @mix($ x, $ y) { return (x ^ x >> 7) * 5 + y; }",
    "min": "static long @min(long x, long y) { return x < y ? x : y; }",
}


class Bound(NamedTuple):
    """`base + constant`. With unsigned counters, the base is never negative."""

    base: str
    constant: int = 0

    def plus(self, amount: int) -> "Bound":
        return Bound(self.base, self.constant + amount)

    def value(self, call: Call) -> int:
        return call.get(self.base, 0) + self.constant

    def __str__(self) -> str:
        if not self.base or not self.constant:
            return self.base or str(self.constant)
        return f"{self.base} {'+' if self.constant > 0 else '-'} {abs(self.constant)}"


ZERO = Bound("")


class Array(NamedTuple):
    element: str
    axes: Sequence[Bound]
    flavour: str  # From Inputs/chains.h.


def factor(expression: object) -> str:
    return f"({expression})" if " " in str(expression) else str(expression)


def under(head: str, body: Lines) -> Lines:
    """Leaves out the braces when the body is one statement."""
    single = all(line.startswith(" ") or line == "}" for line in body[1:])
    return [head, *indent(body)] if single else block(head, body)


class Frame:
    """One function and its caller. In their text `@` is the prefix and `$` the element type."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(f"chain {seed}")
        self.counter = self.pick(*["int"] * 7, "long", "long", "unsigned", "size_t")
        self.unsigned = self.counter in ("unsigned", "size_t")
        self.size_type = self.pick("int", self.counter)
        self.counters_outside = self.chance(0.25)
        self.layout = self.pick("flat", "flat", "flat", "strided", "strided", "vla", "global")
        self.element = self.pick("unsigned", "unsigned", "unsigned long")
        self.flavour = "Noise"
        self.may_overlap = True  # Whether values stay in range when rows or arrays share memory.
        self.touches_edges = False  # Whether a row is used even when the inner loop is empty.
        self.axes = [Bound("n")]
        self.sizes: list[tuple[int, ...]] = []  # Of n, m and l, for each call.
        self.arrays: dict[str, Array] = {}
        self.locals: dict[str, tuple[str, str]] = {}
        self.live: set[str] = set()
        self.loops = 0

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, *choices: T) -> T:
        return self.random.choice(choices)

    def one_of(self, *makers: Callable[[], T]) -> T:
        return self.pick(*makers)()

    # Sizes

    def line(self, padding: int) -> None:
        self.axes = [Bound("n", padding)]
        between = self.random.randint
        self.sizes = [(n,) for n in (0, 1, 2, between(3, 17), between(100, 1100),
                                     self.pick(1024, 4097, between(2000, 9000), 33000))]

    def rectangle(self) -> None:
        between = self.random.randint
        self.axes = [Bound("n"), Bound("m")]
        edges = [(0, 5), (5, 0), (0, 0), (1, 1), (1, 9), (9, 1), (2, 2), (2, 11), (11, 2)]
        long, short = between(130, 300), between(3, 20)
        self.sizes = [*self.random.sample(edges, 3), (between(4, 12), between(7, 16)),
                      self.pick((long, short), (short, long), (between(17, 70), between(33, 70)),
                                (between(130, 150), between(130, 170)), (between(130, 140), long))]

    def square(self, largest: int) -> None:
        self.axes = [Bound("n"), Bound("n")]
        self.sizes = [(n,) for n in (0, 1, 2, self.random.randint(3, 12), largest)]

    def box(self) -> None:
        between = self.random.randint
        self.axes = [Bound("n"), Bound("m"), Bound("l")]
        edges = [(0, 3, 4), (3, 0, 4), (4, 3, 0), (1, 1, 1), (2, 2, 2), (1, 7, 2), (7, 2, 8)]
        large = [between(17, 40), between(17, 24), self.pick(between(3, 8), between(17, 24))]
        self.random.shuffle(large)
        self.sizes = [*self.random.sample(edges, 3), (5, 6, 9), tuple(large)]

    # Names

    def local(self, name: str, start: object, kind: str = "$", live: float = 1.0) -> str:
        """A variable of the function, which prints it at the end with probability `live`."""
        if name not in self.locals:
            self.locals[name] = kind, str(start)
            if self.chance(live):
                self.live.add(name)
        return name

    def temporary(self, name: str, value: str) -> str:
        """The statement that sets it, declared there or at the top of the function."""
        if name in self.locals or self.chance(0.3):
            return f"{self.local(name, 7, live=0.3)} = {value};"
        return f"$ {name} = {value};"

    def strides(self) -> list[str]:
        if self.layout == "flat":
            return [factor(axis) for axis in self.axes[1:]]
        return ["rows", "ld"][3 - len(self.axes):]

    def at(self, name: str, *subscripts: object) -> str:
        """An element of an array that spans all the axes."""
        self.arrays.setdefault(name, Array(self.element, self.axes, self.flavour))
        if len(subscripts) > 1 and self.layout in ("vla", "global"):
            return "@" * (self.layout == "global") + name + "".join(f"[{s}]" for s in subscripts)
        index = str(subscripts[0])
        for stride, subscript in zip(self.strides(), subscripts[1:]):
            index = f"{factor(index)} * {stride} + {subscript}"
        return f"{name}[{index}]"

    def vector(self, name: str, length: Bound, subscript: object, flavour: str = "Noise",
               element: str = "") -> str:
        self.arrays.setdefault(name, Array(element or self.element, [length], flavour))
        return f"{name}[{subscript}]"

    def loop(self, name: str, first: Bound, end: Bound, body: Lines, down: bool = False,
             step: int = 1) -> Lines:
        """A loop within [first, end), in a spelling that cannot wrap around."""
        self.loops += 1
        declared = f"{self.counter} {name}"
        if self.counters_outside:
            declared = self.local(name, 77, self.counter, live=0.3)
        sign = "-" if down else "+"
        advance = f"{name} {sign}= {step}" if step > 1 else self.pick(name + sign * 2,
                                                                      sign * 2 + name)
        if not down:
            test = f"{name} < {end}"
            if self.unsigned and end.constant < 0:
                test = f"{name} + {-end.constant} < {end.base}"
            elif self.chance(0.3) and (not self.unsigned or end.constant > 0):
                test = f"{name} <= {end.plus(-1)}"
            head = f"{declared} = {first}; {test}; {advance}"
        elif not self.unsigned or (first.constant >= step and end.constant > 0):
            test = self.pick(f"{name} >= {first}", f"{name} > {first.plus(-1)}")
            head = f"{declared} = {end.plus(-1)}; {test}; {advance}"
        else:
            start = f"{end.base} > {-end.constant} ? {end} : 0" if end.constant < 0 else end
            head = f"{declared} = {start}; {name}-- > {first};"
        return under(f"for ({head})", body)

    def over(self, counters: str, body: Lines) -> Lines:
        """Whole loops, outermost first: `i` along the first axis, `j` the second, `k` the last."""
        for name in reversed(counters):
            body = self.loop(name, ZERO, self.axes[{"i": 0, "j": 1, "k": -1}[name]], body)
        return body

    def in_time(self, nest: Lines, probability: float) -> Lines:
        if not self.chance(probability):
            return nest
        return self.loop("t", ZERO, self.pick(Bound("steps"), Bound("steps"), Bound("", 2)), nest)

    # The program

    def calls(self) -> list[Call]:
        calls = []
        narrow = self.may_overlap and self.layout == "strided" and self.chance(0.6)
        for sizes in self.sizes:
            call = dict(zip("nml", sizes), steps=self.pick(1, 2, 2, 3),
                        w=self.pick(1, 2, 3, 8, 40))
            for name, axis in zip(["ld", "rows"], self.axes[:0:-1]):
                length = axis.value(call)
                call[name] = max(1, length + self.pick(0, 0, 3))
                if narrow and self.chance(0.5):
                    call[name] = max(0, self.pick(length - 1, length - 2, length // 2, 1, 0))
            row = call.get("ld", 2)
            call["shift"] = self.pick(APART, APART, APART, 0, 1, -1, row, -row - 1, 5)
            calls.append(call)
        return calls[-1:] if self.chance(0.12) else calls  # One caller's arguments are facts.

    def is_global(self, array: Array) -> bool:
        return self.layout == "global" and len(array.axes) > 1

    def size(self, array: Array, call: Call) -> int:
        first, *rest = (axis.value(call) for axis in array.axes)
        if first == 0 or (0 in rest and not self.touches_edges):
            return 0
        strides = rest
        if rest and self.layout != "flat":
            strides = [call[name] for name in self.strides()]
        if self.layout == "vla":
            return first * math.prod(strides)
        last = first - 1
        for stride, length in zip(strides, rest):
            last = last * stride + max(length - 1, 0)
        return last + 1

    def parameter(self, name: str, qualifier: str) -> str:
        array = self.arrays[name]
        if self.layout == "vla" and len(array.axes) > 1:
            inner = "".join(f"[{stride}]" for stride in self.strides())
            return f"{array.element} (*{qualifier}{name}){inner}"
        return f"{array.element} *{qualifier}{name}"

    def shown(self, name: str) -> str:
        if self.locals[name][0].replace("$", self.element) == "double":
            return f'printf(" %.17g", {name} + 0.0);'
        return f'printf(" %ld", (long){name});'

    def program(self, body: Lines, calls: list[Call]) -> Lines:
        """The definitions, of which `@main` prints one line for each call."""
        passed = [name for name, array in sorted(self.arrays.items()) if not self.is_global(array)]
        overlapping = self.may_overlap and {"a", "b"} <= set(passed) and self.chance(0.35)
        qualifier = "restrict " if not overlapping and self.chance(0.3) else ""
        pointers = [self.parameter(name, qualifier) for name in passed]
        words = set(re.findall(r"\w+", " ".join(body + pointers)))
        scalars = [name for name in ("n", "m", "l", "rows", "ld", "steps", "w") if name in words]
        lines = [text for name, text in HELPERS.items() if f"@{name}(" in "".join(body)]

        before: Lines = []
        after: Lines = []
        for salt, (name, array) in enumerate(sorted(self.arrays.items())):
            memory, size = name, f"{name}_size"
            if self.is_global(array):
                lengths = [max(1, *(axis.value(call) for call in calls)) for axis in array.axes]
                lines.append(f"static $ @{name}{''.join(f'[{length}]' for length in lengths)};")
                memory, size = f"@{name}", str(math.prod(lengths))
            else:
                if overlapping and name == "a":
                    size = f"(a_size + (shift == {APART} ? 0 : labs(shift)))"
                before.append(f"{array.element} *{name} = malloc({size} * sizeof *{name});")
            tag = array.element.title().replace(" ", "")
            before.append(f"fill({memory}, {size}, {tag}, {array.flavour}, {salt});")
            after.append(f"show({memory}, {size} * sizeof({array.element}));")
        after += [f"free({name});" for name in passed]

        arguments = {name: name for name in passed}
        if overlapping:
            before.append(f"$ *to = shift < 0 ? a - shift : a, *from = shift == {APART} ? b : "
                          "to + shift;")
            arguments.update(a="to", b="from")
        for name in passed:
            if self.layout == "vla" and len(self.arrays[name].axes) > 1:
                arguments[name] = f"(void *){arguments[name]}"

        parameters = [f"{self.size_type} {name}" for name in scalars] + pointers
        lines += block(f"static void @kernel({', '.join(parameters)})",
                       [*(f"{kind} {name} = {start};" for name, (kind, start)
                          in self.locals.items()), *body, *map(self.shown, sorted(self.live))])

        given = scalars + ["shift"] * overlapping
        label = f'printf("@run({", ".join(["%d"] * len(given))}):", {", ".join(given)});'
        head = ", ".join(f"int {name}" for name in given + [f"{name}_size" for name in passed])
        lines += block(f"static void @run({head})",
                       [*before, label, f"@kernel({', '.join([*scalars, *arguments.values()])});",
                        *after, 'printf("\\n"), fflush(stdout);'])

        constant = self.pick("hide({})", "{}")
        rows = [[call[name] for name in given]
                + [self.size(self.arrays[name], call) for name in passed] for call in calls]
        lines += block("static void @main(void)",
                       [f"@run({', '.join(map(constant.format, row))});" for row in rows])
        return [line.replace("$", self.element) for line in lines]
