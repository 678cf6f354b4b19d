"""Writes one random C function of loops, with the helpers and globals that it uses.

A seed gives the same function in two spellings: plain, and traced with Inputs/tracer.h. The plain
one may have undefined behaviour for some arguments; the traced one finds out for which.
"""

import random
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")
Lines = list[str]

ELEMENTS = {"a": "double", "b": "double", "c": "double", "h": "int", "x": "int", "p": "struct cell"}
POINTERS = {**{name: f"{element} *" for name, element in ELEMENTS.items()}, "r": "double **"}

# Each global's declaration, and what sets it before a call. `@` stands for the program's prefix.
GLOBALS = {
    "scale": ("double @scale", "@scale = k + 0.5;"),
    "offset": ("int @offset", "@offset = kind % 3;"),
    "total": ("double @total", "@total = 2;"),
    "last": ("double @last", "@last = 3;"),
    "table": ("double @table[16]", "fill_double(@table, 0, 16, kind);"),
    "grid": ("double @grid[16][12]", "fill_double((double *)@grid, 0, 192, kind);"),
}

LOCALS = {
    "s": "double s = 1.5", "t": "double t = 7", "product": "double product = 3",
    "most": "double most = -1", "least": "double least = 2", "best": "double best = -1",
    "where": "long where = -1", "count": "int count = 2", "bits": "unsigned bits = 0x5a5",
    "all": "int all = 1", "flag": "int flag = 0", "next": "int next = 0", "d": "int d = 1",
    "small": "unsigned char small = 250", "w": "double w[4] = {1, 2, 3, 4}",
}
TEMPORARIES = {"i", "j", "l", "t", "d", "w", "q"}  # These are seldom read after the loops.


def indent(lines: Lines) -> Lines:
    return ["  " + line for line in lines]


def block(head: str, body: Lines) -> Lines:
    return [f"{head} {{".lstrip(), *indent(body), "}"]


class Kernel:
    """The text of a function, and what its caller must provide."""

    def __init__(self, seed: int, attempt: int, traced: bool) -> None:
        self.random = random.Random(f"{seed}/{attempt}")
        self.seed = seed
        self.traced = traced
        self.passing = self.pick(*["parameters"] * 5, "restrict", "restrict", "view", "globals")
        self.overlapping = self.passing != "restrict" and self.chance(0.3)
        self.size_type = self.pick(*["int"] * 12, "long", "long", "unsigned", "size_t")
        self.wildness = self.pick(0.0, 0.1, 0.1, 0.3, 0.6)  # How often to risk a dependence.
        self.arrays: set[str] = set()
        self.globals: set[str] = set()
        self.locals: dict[str, str] = {}
        self.helpers: dict[str, Lines] = {}
        self.counters: list[str] = []
        self.homes: dict[tuple[str, ...], str] = {}
        self.may_continue = self.swaps = False
        self.loops = self.names = 0
        self.body = self.make_body()
        self.live = [name for name in self.locals
                     if self.chance(0.3 if name in TEMPORARIES else 0.95)]

    def make_body(self) -> Lines:
        return [line for _ in range(1 + self.chance(0.1)) for line in self.nest()]

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, *choices: T) -> T:
        return self.random.choice(choices)

    def one_of(self, *makers: Callable[[], T]) -> T:
        return self.pick(*makers)()

    def wild(self) -> bool:
        return self.chance(self.wildness)

    # Names

    def array(self, name: str) -> str:
        self.arrays.add(name)
        return {"view": "v->", "globals": "@"}.get(self.passing, "") + name

    def shared(self, name: str) -> str:
        self.globals.add(name)
        return "@" + name

    def local(self, name: str) -> str:
        self.locals[name] = LOCALS[name]
        return name

    def fresh(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def helper(self, name: str, head: str, body: Lines) -> str:
        self.helpers.setdefault(name, block("static " + head.replace("#", "@" + name), body))
        return "@" + name

    # What the two spellings differ in

    def at(self, pointer: str, index: str) -> str:
        return f"AT({pointer}, {index})" if self.traced else f"{pointer}[{index}]"

    def plus(self, pointer: str, index: str) -> str:
        return f"PLUS({pointer}, {index})" if self.traced else f"&{pointer}[{index}]"

    def in_row(self, row: str, column: str) -> str:
        rows = self.array("r")
        return f"(*in_row({rows}, {row}, {column}))" if self.traced else f"{rows}[{row}][{column}]"

    def exact(self, value: str) -> str:
        return f"exact({value})" if self.traced else value

    def counted(self, test: str) -> str:
        return f"{test} && iterate()" if self.traced else test

    # Expressions

    def counter(self) -> str:
        return self.pick(*self.counters)

    def element(self, name: str, index: str) -> str:
        return self.at(self.array(name), index)

    def any_subscript(self) -> str:
        terms = [self.pick(v, v, v, v, f"2 * {v}", f"n - {v}", f"{v} * m", f"{v} * n", f"{v} / 2",
                           f"{v} % 3", f"{v} * k", f"({v} > k ? {v} : k)", f"({v} + 1) % n",
                           f"({v} & 3)")
                 for v in self.counters if self.chance(0.8)]
        text = " + ".join(terms) or self.pick("0", "k", "m")
        if self.chance(0.05):
            return f"{text} + {self.shared('offset')}"
        return text + self.pick("", "", "", "", " + 1", " - 1", " + 2", " + k", " + n", " - k")

    def indirect(self) -> str:
        return self.element("x", self.home()) + self.pick("", "", "", " + 1", " * 2", " + k")

    def home(self) -> str:
        """A subscript that the nest keeps to, and that often differs in each iteration."""
        key = tuple(self.counters)
        if key not in self.homes:
            i, j, last = key[0], key[min(1, len(key) - 1)], key[-1]
            if len(key) == 1:
                text = self.pick(*[i] * 6, f"{i} + 1", f"{i} + k", f"2 * {i}", f"n - 1 - {i}",
                                 f"{i} * m", f"{i} * k")
            elif len(key) == 2:
                text = self.pick(*[f"{i} * m + {j}"] * 4, f"{j} * n + {i}", f"{i} * n + {j}", i, j,
                                 f"{i} * (m + 2) + {j} + 1", f"{i} * 16 + {j}",
                                 f"{i} * ({i} + 1) / 2 + {j}")
            else:
                text = self.pick(f"({i} * m + {j}) * 3 + {last}", f"({i} * m + {j}) * m + {last}",
                                 f"{i} * m + {j}", f"{i} * m + {last}")
            self.homes[key] = text
        return self.homes[key]

    def subscript(self) -> str:
        return self.one_of(self.home, self.home, self.counter, self.any_subscript,
                           self.any_subscript, self.indirect)

    def written_subscript(self) -> str:
        return self.subscript() if self.wild() else self.home()

    def place(self) -> str:
        row = self.counters[0]
        column = self.counters[1] if len(self.counters) > 1 else self.pick("0", "2", row)
        if self.wild():
            row += self.pick(" + 1", " / 2", " + k")
        return self.one_of(
            *[lambda: self.element("a", self.written_subscript())] * 9,
            lambda: self.element("c" if self.wild() else "a", self.written_subscript()),
            lambda: self.element("p", self.written_subscript()) + self.pick(".u", ".u", ".v"),
            lambda: f"{self.shared('grid')}[{row}][{column}]",
            lambda: self.in_row(row, column))

    def load(self) -> str:
        if self.wild():
            return self.one_of(
                self.place, self.place, lambda: self.local(self.pick("s", "t", "count", "next")),
                lambda: self.element("a", self.home() + self.pick(" + 1", " - 1", " + k", " + n")))
        return self.one_of(
            *[lambda: self.element("b", self.subscript())] * 6,
            lambda: self.element("c", self.subscript()),
            lambda: self.element("a", self.home()),
            lambda: self.element("p", self.subscript()) + ".v",
            lambda: f"{self.shared('table')}[{self.counter()} & 15]")

    def value(self) -> str:
        return self.exact(self.one_of(
            self.load, self.load, self.load, self.load,
            lambda: f"{self.load()} {self.pick('+', '-', '*')} {self.load()}",
            lambda: f"{self.load()} + {self.counter()}",
            lambda: f"{self.shared('scale')} * {self.load()}",
            lambda: f"({self.condition()} ? {self.load()} : 0.5)",
            lambda: f"fabs({self.load()})",
            lambda: f"{self.counter()} * 0.25",
            self.call))

    def condition(self) -> str:
        v = self.counter()
        if self.chance(0.55):
            return self.pick(f"{v} > k", f"{v} % 2 == 0", f"{v} != k", f"{v} < m", "k > 0",
                             f"{v} == {self.counter()} + 1", f"{v} + 1 < n", f"{v} == 2",
                             f"{v} > 0 && {v} < n - 1", f"{v} == 0 || {v} == n - 1")
        return self.one_of(
            lambda: f"{self.element('b', self.home())} > {self.pick('0', '1.5', '-1')}",
            lambda: f"{self.load()} < 1",
            lambda: f"{v} > 0 && {self.element('b', v + ' - 1')} > 0",
            lambda: f"{self.element('h', self.home())} % 2",
            lambda: f"{self.element('p', self.home())}.tag == 1")

    def call(self) -> str:
        def scaled() -> str:
            return self.helper("scaled", "double #(double y)",
                               [f"return y * {self.shared('scale')} + 1;"])

        def fetch() -> str:
            index = self.pick("e", "e + 1", "2 * e", f"e + {self.shared('offset')}")
            return self.helper("fetch", "double #(const double *from, long e)",
                               ["if (e < 0) return 0;", f"return {self.at('from', index)};"])

        def looked_up() -> str:
            return self.helper("looked_up", "double #(int e)",
                               [f"return {scaled()}({self.shared('table')}[e & 15]);"])

        def recursive() -> str:
            return self.helper("recursive", "double #(const double *from, int e)", [
                f"return {self.counted('e > 0')} ? {self.at('from', 'e')} + "
                "@recursive(from, e / 2) : 0;"])

        return self.one_of(
            lambda: f"{scaled()}({self.load()})",
            lambda: f"{fetch()}({self.array('b')}, {self.subscript()})",
            lambda: f"{fetch()}({self.array('a' if self.wild() else 'c')}, {self.home()})",
            lambda: f"{looked_up()}({self.counter()})",
            lambda: f"{recursive()}({self.array('b')}, {self.counter()})")

    # Statements

    def store(self) -> Lines:
        return [f"{self.place()} {self.pick('=', '=', '=', '+=', '-=')} {self.value()};"]

    def scatter(self) -> Lines:
        return [self.one_of(
            lambda: f"{self.element('a', self.indirect())} += {self.value()};",
            lambda: f"{self.element('a', self.indirect())} = {self.value()};",
            lambda: f"{self.element('a', self.any_subscript())} += {self.value()};",
            lambda: f"{self.element('p', self.indirect())}.u -= {self.value()};",
            lambda: f"{self.element('h', self.indirect())}{self.pick('++', ' |= 8', ' = 1')};",
            lambda: f"{self.element('h', f'(int)fabs({self.value()})')}++;",
            lambda: f"{self.element('x', self.written_subscript())} = {self.counter()};",
            lambda: f"{self.shared('table')}[{self.indirect()} & 15] += {self.value()};")]

    def accumulator(self) -> str:
        return self.one_of(
            *[lambda: self.local("s")] * 4, lambda: self.shared("total"),
            lambda: "v->sum" if self.passing == "view" else self.local("s"),
            lambda: self.element(self.pick("a", "c"), self.pick("0", "k", "n")))

    def reduction(self) -> Lines:
        if self.chance(0.45):
            s, y = self.accumulator(), self.value()
            if self.wild():
                return [self.pick(f"{s} = {y} - {s};", f"{s} = {self.exact(f'{s} * 0.5 + {y}')};")]
            return [self.pick(f"{s} += {y};", f"{s} -= {y};", f"{s} = {y} + {s};",
                              f"{s} = {s} + 1 - ({y});")]
        name = self.pick("product", "most", "most", "least", "count", "bits", "all", "flag",
                         "small")
        y, test, v = self.value(), self.condition(), self.counter()
        return [self.pick(*{
            "product": [f"product *= {test} ? -2 : 0.5;"],
            "most": [f"most = fmax(most, {y});", f"if ({y} > most) most = {y};"],
            "least": [f"least = {y} < least ? {y} : least;", f"least = fmin({y}, least);"],
            "count": [f"if ({test}) count++;", f"count += (int)({y});", f"count += {y};"],
            "bits": [f"bits ^= 1u << ({v} & 15);", f"bits |= {v} * 64u;", f"bits *= 2u * {v} + 3;"],
            "all": [f"all = all && {y} > -2;", f"all &= {y} < 3;"],
            "flag": [f"if ({test}) flag = 1;", f"flag = flag || ({test});",
                     f"if ({test}) flag = {v};"],
            "small": [f"small += {v};"],
        }[self.local(name)])]

    def argmax(self) -> Lines:
        y, best, where = self.value(), self.local("best"), self.local("where")
        updates = [f"{best} = {y};", f"{where} = {self.pick(self.counter(), self.home())};"]
        self.random.shuffle(updates)
        return block(f"if ({y} {self.pick('>', '>', '>=', '<', '<=')} {best})", updates)

    def temporary(self) -> Lines:
        t = self.one_of(lambda: self.local("t"), lambda: self.local("t"), lambda: self.fresh("t"),
                        lambda: self.shared("last"))
        first = f"{t} = {self.value()};"
        if t[-1].isdigit():
            first = "double " + first
        elif self.chance(0.25):
            first = f"if ({self.condition()}) {first}"
        lines = [first, f"{self.place()} = {self.exact(t + ' + 1')};"][:self.pick(1, 2, 2, 2)]
        return lines[::-1] if self.wild() and not t[-1].isdigit() else lines

    def named_subscript(self) -> Lines:
        if self.chance(0.5):
            d = self.local("d")
            lines = [f"d = {self.written_subscript()};"]
        else:
            d = self.fresh("d")
            kind = self.pick("int", "int", "long", "unsigned", "unsigned char")
            lines = [f"{kind} {d} = {self.written_subscript()};"]
        if self.chance(0.25):
            lines.append(f"if ({d} >= n) {d} {self.pick('= n - 1', '-= n', '= 0')};")
        return [*lines, f"{self.element('a', d)} = {self.value()};"]

    def scratch(self) -> Lines:
        kind = self.pick("inner", "outer", "outer", "heap")
        w = self.fresh("w") if kind == "inner" else self.local("w") if kind == "outer" else ""

        def cell(index: str) -> str:
            return f"{w}[{index}]" if w else self.element("c", index)

        lines = [f"double {w}[4] = {{0}};"] if kind == "inner" else []
        test = self.counted(f"e < {self.pick('4', '4', '4', '3', 'm % 5')}")
        self.loops += 1
        source = self.exact(self.element("b", self.home() + " + e"))
        lines += [f"for (int e = {self.pick(0, 0, 0, 1)}; {test}; e++)",
                  f"  {cell('e')} {'+=' if self.wild() else '='} {source};"]
        result = f"{cell(self.pick('0', '3', self.counter() + ' & 3'))} - {cell('2')}"
        return [*lines, f"{self.place()} = {self.exact(result)};"]

    def induction(self) -> Lines:
        if self.chance(0.5):
            lines = [f"{self.element('a', self.local('next'))} = {self.value()};",
                     f"next{self.pick('++', '++', ' += 2', ' += k', '--')};"]
            return lines[::self.pick(1, 1, -1)]
        self.locals["q"] = f"double *q = {self.array('a')}"
        step, y = self.pick(1, 1, 2), self.value()
        if self.traced:
            return [f"AT(q, 0) = {y};", f"q = PLUS(q, {step});"]
        return [f"*q++ = {y};"] if step == 1 else [f"*q = {y};", f"q += {step};"]

    def row_pointer(self) -> Lines:
        row, i = self.fresh("row"), self.counters[0]
        start = self.plus(self.array("a"), self.pick(f"{i} * m", f"{i} * m", f"2 * {i}", i))
        column = self.counters[-1] if len(self.counters) > 1 else self.pick("0", "1", "k")
        return [f"double *{row} = {start};", f"{self.at(row, column)} = {self.value()};"]

    def structure(self) -> Lines:
        cell, target = self.fresh("cell"), self.element("p", self.written_subscript())
        return [f"struct cell {cell} = {self.element('p', self.written_subscript())};",
                f"{cell}.{self.pick('u', 'v')} = {self.value()};", f"{cell}.tag++;",
                f"{target} = {cell};"]

    def procedure(self) -> Lines:
        def put() -> str:
            body = ["if (y < 0) return;"] if self.chance(0.3) else []
            body.append(f"{self.at('to', 'e')} {self.pick('=', '+=')} y;")
            name = self.helper("put", "void #(double *to, long e, double y)", body)
            index = self.indirect() if self.chance(0.3) else self.written_subscript()
            return f"{name}({self.array('a')}, {index}, {self.value()});"

        def add() -> str:
            name = self.helper("add", "void #(double *to, double y)", ["*to += y;"])
            return f"{name}(&{self.one_of(self.accumulator, self.place)}, {self.value()});"

        def record() -> str:
            target = self.pick("total", "total", "last")
            name = self.helper("record", "void #(double y)",
                               [f"{self.shared(target)} {'+=' if target == 'total' else '='} y;"])
            return f"{name}({self.value()});"

        def move() -> str:
            name = self.helper("move", "void #(struct cell *to, const struct cell *from)",
                               [f"to->u = {self.exact('from->v * ' + self.shared('scale'))};"])
            return (f"{name}(&{self.element('p', self.written_subscript())}, "
                    f"&{self.element('p', self.subscript())});")

        return [self.one_of(put, put, add, record, move)]

    def branch(self) -> Lines:
        lines = block(f"if ({self.condition()})", self.simple())
        if self.chance(0.4):
            lines[-1:] = block("} else", self.simple())
        return lines

    def switch(self) -> Lines:
        subject = self.one_of(lambda: f"{self.counter()} % 3",
                              lambda: self.element("h", self.home()))
        return block(f"switch ({subject})", [
            f"case 0: {self.store()[0]}{self.pick(' break;', ' break;', '')}",
            f"{self.pick('case 1', 'default')}: {self.store()[0]}"])

    def jump(self) -> Lines:
        if self.chance(0.25):  # No value is this large.
            return block(f"if ({self.value()} > 1e9)", ['fprintf(stderr, "too large\\n");',
                                                        "exit(1);"])
        word = "continue" if self.may_continue and not self.wild() else "break"
        return [f"if ({self.condition()}) {word};"]

    def simple(self) -> Lines:
        makers: list[Callable[[], Lines]] = [
            *[self.store] * 7, *[self.reduction] * 5, *[self.scatter] * 2, *[self.temporary] * 2,
            *[self.procedure] * 2, self.argmax, self.named_subscript, self.scratch, self.induction,
            self.row_pointer, self.structure, self.switch]
        return self.one_of(*makers)

    def statement(self) -> Lines:
        if self.chance(0.1):
            return self.jump() + self.simple()
        return self.branch() if self.chance(0.2) else self.simple()

    # Loops

    def bounds(self) -> tuple[str, str]:
        size = ("n", "m", self.pick("3", "m"))[len(self.counters)]
        if size == "n" and self.passing == "view" and self.chance(0.5):
            size = "v->n"
        if self.counters and self.chance(0.35):
            v = self.counters[-1]
            if self.chance(0.25):
                return self.element("x", v), self.element("x", v + " + 1")
            return self.pick(("0", v), (v, size), (f"{v} + 1", "n"), ("0", f"{v} + 1"),
                             (f"{v} - 1", f"{v} + 2"), ("0", f"n - {v}"))
        if self.chance(0.6):
            return "0", size
        return (self.pick("0", "1", "1", "k", "-2", "m"),
                self.pick(size, size, f"{size} - 1", f"{size} + k", f"{size} / 2", "6"))

    def loop(self, make_body: Callable[[], Lines]) -> Lines:
        v, (low, high) = "ijl"[len(self.counters)], self.bounds()
        kind = self.pick(*["int"] * 9, *[self.size_type] * 4, "long", "unsigned", "size_t",
                         self.pick("short", "unsigned char"))
        step = self.pick(*["1"] * 12, "2", "2", "3", "m")
        if self.chance(0.78):
            start = low
            test = self.pick(*[f"{v} < {high}"] * 8, f"{v} <= {high}", f"{high} > {v}",
                             f"{v} != {high}", f"{v} + 1 < {high}")
            advance = self.pick(f"{v}++", f"++{v}") if step == "1" else f"{v} += {step}"
        else:
            start, test = self.pick((f"{high} - 1", f"{v} >= {low}"), (high, f"{v} > {low}"))
            advance = f"{v}--" if step == "1" else f"{v} -= {step}"
        form = self.pick(*["declared"] * 9, "outer", "outer", "while")
        if form != "declared":
            self.locals.setdefault(v, f"{kind} {v} = 99")

        self.loops += 1
        self.counters.append(v)
        outside, self.may_continue = self.may_continue, form != "while"
        body = make_body()
        self.may_continue = outside
        self.counters.pop()

        if form == "while":
            return [f"{v} = {start};",
                    *block(f"while ({self.counted(test)})", [*body, advance + ";"])]
        declared = f"{kind} " if form == "declared" else ""
        return block(f"for ({declared}{v} = {start}; {self.counted(test)}; {advance})", body)

    def loop_body(self, depth: int) -> Lines:
        if depth == 1:
            count = self.pick(1, 1, 1, 1, 1, 2, 2, 3)
            return [line for _ in range(count) for line in self.statement()]
        if self.chance(0.2):  # A sum for each iteration.
            t = self.local("t")
            inner = self.loop(lambda: [f"{t} += {self.value()};"])
            return [f"{t} = 0;", *inner, f"{self.place()} = {self.exact(t)};"]
        before = self.statement() if self.chance(0.2) else []
        inner = self.loop(lambda: self.loop_body(depth - 1))
        return before + inner + (self.statement() if self.chance(0.15) else [])

    def nest(self) -> Lines:
        self.homes.clear()
        return self.loop(lambda: self.loop_body(self.pick(*[1] * 12, *[2] * 7, 3)))

    # The whole

    def pointers(self) -> list[str]:
        return [name for name in POINTERS if name in self.arrays]

    def definitions(self) -> Lines:
        """The globals, the helpers and the function, which prints its live variables."""
        lines = [f"static {GLOBALS[name][0]};" for name in sorted(self.globals)]
        parameters = [f"{self.size_type} n", f"{self.size_type} m", "int k"]
        if self.passing == "view":
            parameters.append("struct view *v")
        elif self.passing == "globals":
            lines += [f"static {POINTERS[name]}@{name};" for name in self.pointers()]
        else:
            qualifier = "restrict " if self.passing == "restrict" else ""
            parameters += [POINTERS[name] + qualifier + name for name in self.pointers()]
        for helper in self.helpers.values():
            lines += helper

        body = [declaration + ";" for declaration in self.locals.values()] + self.body
        for name in [] if self.traced else self.live:
            shown = "w[0] + 3 * w[1] + 5 * w[2] + 7 * w[3]" if name == "w" else name
            if name == "q":
                shown = f"q - {self.array('a')}"
            # Adding zero turns -0 into 0; which of them a maximum yields is left open.
            body.append(f'printf(" {name}=%.17g", {shown} + 0.0);')
        return lines + block(f"static void @kernel({', '.join(parameters)})", body)

    def invocation(self) -> Lines:
        """Sets the globals and calls the function, given n, m, k, kind and the pointers."""
        lines = [GLOBALS[name][1] for name in sorted(self.globals)]
        arguments = ["n", "m", "k"]
        if self.passing == "view":
            members = "".join(f".{name} = {name}, " for name in self.pointers())
            lines.append(f"struct view v = {{{members}.n = n, .sum = 4}};")
            arguments.append("&v")
        elif self.passing == "globals":
            lines += [f"@{name} = {name};" for name in self.pointers()]
        else:
            arguments += self.pointers()
        return [*lines, f"@kernel({', '.join(arguments)});"]
