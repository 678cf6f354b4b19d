"""Writes one random C function whose loops carry dependences: wavefronts, scans, and nests that
need restructuring. Each family has shapes that may be transformed and near misses that may not.

Results are exact in any legal order. Arithmetic is unsigned or bounded, and a floating-point value
is either a small integer or computed by one expression that no transformation reorders.
"""

from collections.abc import Callable, Sequence

from frame import ZERO, Bound, factor, under
from kernel import Lines, block
from scans import Scans

Offset = tuple[int, ...]

# Distances from the element read to the one written. Reversed, they are anti-dependences.
NEAR: dict[int, list[Offset]] = {
    2: [(1, 0), (0, 1), (1, 1), (1, -1)],
    3: [(1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 1), (1, 1, 0), (0, 1, 1)]}
FAR: dict[int, list[Offset]] = {
    2: [(1, -1), (1, -3), (2, -5), (1, -2), (2, 0), (0, 2), (2, 1), (3, -1), (1, 4)],
    3: [(1, -1, 0), (0, 1, -1), (1, 0, -1), (1, -1, -1), (1, -2, 1), (0, 1, -3), (2, 0, -2)]}


class Chain(Scans):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        families: list[Callable[[], Lines]] = [
            *[self.stencil] * 9, self.intervals, self.paths, self.paths, self.elimination,
            self.pivot, *[self.scan] * 6, *[self.statements] * 4, self.imperfect, self.imperfect,
            self.misordered, self.misordered, self.scratch, self.tiled, self.sides, self.sides]
        self.body = self.one_of(*families)

    def blend(self, terms: Sequence[str]) -> str:
        """A value that depends on every term, and stays in range however often it is fed back."""
        if self.element == "double":
            return f"({' + '.join(terms)}) * {int(990 / len(terms)) / 1000} + 0.5"
        if self.element == "int" and self.chance(0.6):
            value = f"{terms[0]} + {terms[-1]} % 7 - 2"
            for term in terms[1:]:
                value = f"@most({value}, {term} - {self.pick(0, 1, 2)})"
            return value
        weighted = " + ".join(self.pick("", "3 * ", "5 * ", "7 * ") + term for term in terms)
        if self.element == "int":
            return f"({weighted}) % 1009"
        return f"@mix({weighted}, 1)" if self.chance(0.2) else f"{weighted} + 1"

    # Stencils and tables

    def offsets(self, downs: Sequence[bool]) -> list[Offset]:
        rank = len(downs)
        distances = self.random.sample(NEAR[rank], self.pick(1, 2, 2, 3, 3, 4))
        if self.chance(0.3):  # The star of Gauss-Seidel.
            distances = NEAR[rank][:rank]
            distances += [tuple(-d for d in distance) for distance in distances]
        for _ in range(self.pick(0, 0, 0, 1, 1, 2)):
            sign = self.pick(1, 1, -1)
            distances.append(tuple(sign * d for d in self.pick(*FAR[rank], *NEAR[rank][:rank])))
        if self.chance(0.3):
            distances.append((0,) * rank)
        return [tuple(d if down else -d for d, down in zip(distance, downs))
                for distance in distances]

    def stencil(self) -> Lines:
        self.element = self.pick(self.element, self.element, "int", "double")
        shape = self.pick(*["rectangle"] * 7, "square", "square", "box", "box", "box")
        if shape == "square":
            self.square(self.pick(self.random.randint(33, 70), self.random.randint(130, 170)))
        elif shape == "box":
            self.box()
        else:
            self.rectangle()
        counters = "ijk"[:len(self.axes)]
        downs = [self.chance(0.18) for _ in counters]
        offsets = self.offsets(downs)

        # Every axis has a margin before it, so that `i - 1` and column 0 are always there.
        margins = [(max(1, -min(column)), max(0, *column)) for column in zip(*offsets)]
        if shape == "square":
            margins = [(max(low for low, _ in margins), max(high for _, high in margins))] * 2
        if self.unsigned or self.chance(0.4):
            self.axes = [axis.plus(sum(margin)) for axis, margin in zip(self.axes, margins)]
        ranges = [(Bound("", low), axis.plus(-high))
                  for axis, (low, high) in zip(self.axes, margins)]
        ranges[1] = self.columns(*ranges[1], square=shape == "square")

        places = [[Bound(name, d) for name, d in zip(counters, offset)] for offset in offsets]
        terms = [self.at("a", *place) for place in places]
        target = self.at("a", *counters)
        before: Lines = []
        after: Lines = []
        if shape != "box" and self.chance(0.12):
            self.touches_edges = True
            rows = {row.constant: f"row{row.constant}".replace("-", "_") for row, _ in places}
            rows[0] = "row"
            before = [f"$ *{name} = &{self.at('a', Bound('i', d), 0)};" for d, name in rows.items()]
            terms, target = [f"{rows[row.constant]}[{j}]" for row, j in places], "row[j]"
        if self.chance(0.15):
            terms.append(self.unbounded(counters))
        if self.chance(0.5):
            terms.append(self.at("b", *counters))
        if self.chance(0.2):
            terms.append(f"({self.vector('x', self.axes[0], 'i - 1', 'Small')} == "
                         f"{self.vector('y', self.axes[1], 'j - 1', 'Small')})")
        last: Lines = []
        if shape != "box" and self.chance(0.35):
            self.touches_edges = True
            self.around_row(target, terms, before, last, after)

        body = self.cell(counters, target, terms) + last
        for depth in reversed(range(len(counters))):
            body = self.loop(counters[depth], *ranges[depth], body, downs[depth],
                             2 if self.chance(0.08) else 1)
            if depth == 1:
                body = before + body + after
        return self.in_time(body, 0.3)

    def columns(self, first: Bound, end: Bound, square: bool) -> tuple[Bound, Bound]:
        """The range of `j`: whole, triangular or banded."""
        if square and self.chance(0.6):
            return self.pick((first, Bound("i")), (first, Bound("i", 1)), (Bound("i"), end),
                             (Bound("i", 1), end))
        if self.chance(0.12):
            width = self.pick("w", "w", "5", "50")
            return (Bound(f"(i > {width} + {first} ? i - {width} : {first})"),
                    Bound(f"(i + {width} < {end} ? i + {width} : {end})"))
        return (Bound("i", first.constant), end) if self.chance(0.05) else (first, end)

    def unbounded(self, counters: str) -> str:
        """A read at a distance that grows with the sizes."""
        last = self.axes[1].plus(-1)
        places: list[tuple[object, object]] = [
            ("i - 1", f"{last} - j"), ("i", f"{last} - j"), ("i - 1", last), ("i / 2", "j"),
            ("i", "j / 2"), ("i - 1", "j / 2"), (1, "j"), ("i", 1)]
        if self.axes[0] == self.axes[1]:
            places += [("j", "i")] * 6
        return self.at("a", *self.pick(*places), *counters[2:])

    def around_row(self, target: str, terms: Lines, before: Lines, last: Lines,
                   after: Lines) -> None:
        """Adds statements before the inner loop, at the end of its body, or after it."""
        columns = self.axes[1]
        edge = columns.plus(-1) if columns.constant else f"{columns} ? {columns} - 1 : 0"
        final = factor(edge) if "?" in str(edge) else edge
        for kind in self.random.sample(range(7), self.pick(1, 1, 2)):
            if kind == 0:
                value = self.one_of(lambda: self.vector("p", self.axes[0], "i"), lambda: "i % 5",
                                    lambda: self.at("a", "i - 1", self.pick(0, final)))
                before.append(self.temporary("weight", value))
                terms.append("weight")
            elif kind in (1, 2):
                value = self.pick("i", self.blend([self.at("a", "i - 1", self.pick(0, 0, final))]))
                before.append(f"{self.at('a', 'i', 0)} = {value};")
            elif kind == 3:
                before.append(self.temporary("left", self.at("a", "i", 0)))
                terms.append("left")
                last.append(f"left = {target};")
            elif kind == 4:
                before.append("unsigned long across = 0;")
                last.append(f"across += (long){target};")
                after.append(f"{self.vector('q', self.axes[0], 'i')} = across % 1000;")
            elif kind == 5:
                after.append(f"{self.vector('z', self.axes[0], 'i')} = {self.at('a', 'i', final)};")
            else:
                to, source = self.pick((0, final), (final, 0), (final, final))
                value = self.blend([self.at("a", "i", source)])
                after.append(f"{self.at('a', 'i', to)} = {value};")

    def cell(self, counters: str, target: str, terms: Lines) -> Lines:
        lines = []
        if self.chance(0.25):
            for number in range(min(len(terms), 3)):
                lines.append(self.temporary(f"near{number}", terms[number]))
                terms[number] = f"near{number}"
        if self.chance(0.4):
            lines += [self.temporary("v", self.blend(terms)), *self.summary(counters, target),
                      f"{target} = v;"]
        else:
            lines.append(f"{target} = {self.blend(terms)};")
        if self.chance(0.1):
            lines.append(f"{self.at('b', *counters)} = {self.blend([target])};")
        if not self.chance(0.2):
            return lines
        test = self.one_of(lambda: "(i + j) % 3 == 0", lambda: "i == j",
                           lambda: f"{self.at('c', *counters)} > 700",
                           lambda: f"(long){target} % 4 == 0")
        return self.pick([f"if ({test}) continue;", *lines], block(f"if (!({test}))", lines))

    def summary(self, counters: str, target: str) -> Lines:
        """Statements that gather something about the new values `v`."""
        lines = []
        for kind in self.random.sample(range(5), self.pick(0, 1, 1, 1, 2)):
            if kind == 0:
                lines.append(f"{self.local('sum', 3, 'unsigned long')} += (long)v;")
            elif kind == 1:
                lines.append(self.pick("if (v > top) top = v;", "top = v > top ? v : top;"))
                self.local("top", 0)
            elif kind == 2:  # Few keys, so that there are ties.
                key = self.pick("v", "(long)v % 16", "(long)v % 500")
                best = self.local("best", 0, "$" if key == "v" else "long")
                lines += block(f"if ({key} {self.pick('>', '>', '>=')} {best})",
                               [f"best = {key};", *(f"{self.local('best_' + name, -1, 'long')} = "
                                                    f"{name};" for name in counters)])
            elif kind == 3:
                test = self.pick(f"v != {target}", "(long)v % 4096 == 1")
                lines.append(f"if ({test}) {self.local('changed', 0, 'int')} = 1;")
            else:
                count = self.vector("h", Bound("", 16), "(long)v & 15", "Small", "int")
                lines.append(count + self.pick("++;", " += 2;"))
        return lines

    def intervals(self) -> Lines:
        """Nussinov's table and its relatives: a cell needs its whole row and column."""
        self.element = self.pick(self.element, "int")
        self.flavour, self.may_overlap = "Small", self.element != "int"
        self.square(self.pick(20, 37, 50, self.random.randint(130, 140)))
        cell, n = self.at("a", "i", "j"), Bound("n")
        form = self.pick("rows", "rows", "columns", "lengths", "grid", "miss")
        right = self.at("a", "k" if form in ("grid", "miss") else "k + 1", "j")
        left = self.at("a", *(("k", "i") if form == "miss" else ("i", "k")))
        if self.element != "int":
            update = f"# += {left} * {right} + 1;"
        elif form in ("grid", "miss"):
            update = f"# = @most(#, ({left} + {right}) % 1009);"
        else:
            update = self.pick(f"# = @most(#, {left} + {right});",
                               f"if ({left} + {right} > #) # = {left} + {right};")
        first, end = Bound("i"), Bound("j")
        if form == "grid":
            first, end = ZERO, self.pick(Bound("(i < j ? i : j)"), Bound("j"))
        holder = self.pick(cell, "v")
        body = self.loop("k", first, end, [update.replace("#", holder)])
        if holder == "v":
            body = [self.temporary("v", cell), *body, f"{cell} = v;"]
        if form != "grid" and self.chance(0.6):
            pair = f"({self.vector('x', n, 'i', 'Small')} + x[j] == 3)"
            body.insert(0, f"{cell} = @most({cell}, {self.at('a', 'i + 1', 'j - 1')} + {pair});")
        if form == "grid":
            return self.over("ij", body)
        if form == "columns":
            return self.loop("j", Bound("", 1), n, self.loop("i", ZERO, Bound("j"), body, True))
        if form == "lengths":
            body.insert(0, f"{self.counter} j = i + span;")
            return self.loop("span", Bound("", 1), n, self.loop("i", ZERO, Bound("n - span"), body))
        return self.loop("i", ZERO, n, self.loop("j", Bound("i", 1), n, body), down=True)

    # Nests around a pivot

    def paths(self) -> Lines:
        """Floyd-Warshall. Row and column k change in step k only if a[k][k] is negative."""
        self.element = self.pick(self.element, "int", "long", "double", "double")
        wraps = self.may_overlap = self.element.startswith("unsigned")
        negative = self.element in ("long", "double") and self.chance(0.7)
        # Around a negative cycle, distances grow sixfold with each k.
        self.square(14 if negative and self.element == "long" else self.pick(19, 33, 40, 45, 131))
        lines = []
        if negative and self.chance(0.4):
            self.flavour = "Mixed"
        elif negative:
            lines.append(f"if (n > 0) {self.at('a', 'n / 2', 'n / 2')} = -2;")
        cell, to, onward = self.at("a", "i", "j"), self.at("a", "i", "k"), self.at("a", "k", "j")
        before = []
        if self.chance(0.25):
            before, to = [self.temporary("to_k", to)], "to_k"
        path = f"{to} + {onward}"
        bodies = [[f"if ({path} < {cell}) {cell} = {path};"], [f"{cell} = @least({cell}, {path});"],
                  [f"{cell} = {cell} < {path} ? {cell} : {path};"],
                  [f"$ v = {path};", f"if (v < {cell}) {cell} = v;"]]
        if wraps:
            bodies += [[f"{cell} += {to} * {onward} + 1;"], [f"{cell} |= {to} & {onward};"]] * 2
        body = self.pick(*bodies)
        if self.chance(0.15):
            body = block(f"if ({path} < {cell})",
                         [f"{cell} = {path};", f"{self.at('b', 'i', 'j')} = k;"])
        if self.chance(0.25):
            body.insert(0, f"if ({self.pick('i == k || j == k', 'i == k', 'j == k')}) continue;")
        if not before and self.chance(0.2):
            return lines + self.over(self.pick("kji", "kji", "ikj", "ijk"), body)
        return lines + self.over("ki", before + self.over("j", body))

    def pivot(self) -> Lines:
        """Every element takes from the k-th, which may be among those that change."""
        self.sizes = [(n,) for n in (0, 1, 2, 7, self.pick(40, 140))]
        n, k = Bound("n"), self.pick("k", "k", "k", "n - 1 - k", "k / 2")
        term = self.pick("", "", f" * {self.vector('b', n, 'i', 'Odd')}")
        body = [self.pick("a[i] = a[i] + #;", "a[i] += #;", "a[i] = 3 * a[i] - # + 1;")
                .replace("#", self.at("a", k) + term)]
        if self.chance(0.25):
            body = under("if (i != k)", body)
        first, end = self.pick((ZERO, n), (ZERO, n), (Bound("k", 1), n), (Bound("k"), n),
                               (ZERO, Bound("k")), (ZERO, Bound("k", 1)))
        return self.loop("k", ZERO, n, self.loop("i", first, end, body, self.chance(0.2)),
                         self.chance(0.2))

    def elimination(self) -> Lines:
        """LU and Gauss-Jordan, and versions whose ranges take in the pivot's row or column."""
        self.square(self.pick(18, 35, 47, 133))
        n, below = Bound("n"), Bound("k", 1)
        ratio, pivot = self.at("a", "i", "k"), self.at("a", "k", "k")
        rows = self.pick(below, below, below, below, Bound("k"), ZERO)
        columns = self.pick(below, below, below, Bound("k"), ZERO)
        skip = ["if (i == k) continue;"] if rows == ZERO and self.chance(0.7) else []
        scale = self.pick(f"{ratio} = {ratio} * ({pivot} | 1) + 1;", f"{ratio} /= {pivot} % 3 + 1;")
        lines: Lines = []
        if rows == columns == below and self.chance(0.5):
            self.element, self.may_overlap, scale = "double", False, f"{ratio} /= {pivot};"
            self.arrays.clear()
            lines = self.over("i", [f"{self.at('a', 'i', 'i')} += 1000.0 * n;"])
        form = self.pick("inside", "inside", "apart", "temporary")
        if form == "temporary":
            scale, ratio = self.temporary("ratio", f"{ratio} * 0.5 / {pivot}" if lines
                                          else f"{ratio} ^ {pivot}"), "ratio"
        update = self.loop("j", columns, n,
                           [f"{self.at('a', 'i', 'j')} -= {ratio} * {self.at('a', 'k', 'j')};"])
        if self.chance(0.25):
            update.append(f"{self.vector('x', n, 'i')} -= {ratio} * x[k];")
        parts = [[scale], update] if form == "apart" else [[scale, *update]]
        return lines + self.over("k", [line for part in parts
                                       for line in self.loop("i", rows, n, skip + part)])

    # Restructuring

    def sides(self) -> Lines:
        """A row in parts around the diagonal, whose ranges may also overlap or leave a gap."""
        self.square(self.pick(20, 37, 50, 135))
        n, one = Bound("n"), Bound("", 1)

        def cell(column: str) -> Lines:
            near = [("i - 1", column), ("i", f"{column} - 1"), ("i - 1", f"{column} - 1")]
            places = near[:2] + self.random.sample([*near, (column, "i"), (column, column)], 1)
            value = self.blend([self.at("a", *place) for place in places])
            return [f"{self.at('a', 'i', column)} = {value};"]

        ends = self.pick(0, 0, 0, 1)
        body = self.loop("j", one, Bound("i", ends), cell("j"))
        has_diagonal = self.chance(0.5)
        if has_diagonal:
            body += cell("i")
        if not has_diagonal or self.chance(0.5):
            starts = self.pick(*[ends + has_diagonal] * 4, 0, 1)
            body += self.loop("j", Bound("i", starts), n, cell("j"))
        return self.loop("i", one, n, body)

    def statements(self) -> Lines:
        """One loop whose statements depend on each other forwards, backwards or in cycles."""
        padded = self.unsigned or self.chance(0.5)
        self.line(padding=4 * padded)
        names = self.random.sample("abcde", self.pick(2, 3, 3, 4))
        shared: Lines = []

        def read(name: str = "") -> str:
            if not name and shared and self.chance(0.4):
                return self.pick(*shared)
            offset = self.pick(0, 0, 0, 0, -1, -1, 1, 1, -2, 2)
            return self.at(name or self.pick(*names, "f", "f"), Bound("i", offset))

        body: Lines = []
        last: Lines = []
        if self.chance(0.35):  # Scalars that wrap around from the iteration before.
            shared.append(self.local("prev", 11, live=0.5))
            if self.chance(0.25):
                shared.append(self.local("older", 13, live=0.5))
                last.append("older = prev;")
            source = self.at(self.pick("f", "f", *names), "i")
            update = f"prev = {self.pick(source, source, f'2 * {source} + i', f'prev + {source}')};"
            last.append(f"if ({self.at('f', 'i')} > 300) {update}" if self.chance(0.15) else update)
            body.append(f"{self.at(names.pop(), 'i')} = {read('f')} + {' + '.join(shared)};")
        for number, name in enumerate(names):
            if self.chance(0.25):
                body.append(self.temporary(f"v{number}", self.blend([read(), read()])))
                shared.append(f"v{number}")
            terms = [read() for _ in range(self.pick(1, 2))]
            if self.chance(0.35):
                terms.append(self.at(name, self.pick("i - 1", "i - 1", "i - 2")))
            line = f"{self.at(name, self.pick('i', 'i', 'i', 'i + 1'))} = {self.blend(terms)};"
            body.append(f"if ({read()} % 3) {line}" if self.chance(0.12) else line)
        if self.chance(0.2):
            body.append(f"{self.local('sum', 1)} += {read()};")
        if self.chance(0.08):
            body.insert(self.random.randrange(len(body)),
                        f"if ({self.at('f', 'i')} > 990) {self.pick('continue', 'break')};")
        return self.in_time(self.loop("i", Bound("", 2), self.axes[0].plus(-2), body + last,
                                      self.chance(0.15)), 0.12)

    def imperfect(self) -> Lines:
        """An outer loop around several statements and loops, of which some carry a dependence."""
        self.rectangle()
        rows, columns = self.axes = [Bound("n", 1), Bound("m", 1)]
        one = Bound("", 1)

        def row(name: str) -> str:
            return self.vector(name, rows, self.pick("i", "i", "i - 1"))

        def inner(to: str) -> Lines:
            source = self.at(self.pick("a", "b", "c"), *self.pick(
                ("i", "j"), ("i", "j"), ("i - 1", "j"), ("i", "j - 1"), ("i - 1", "j - 1")))
            other = self.one_of(lambda: row("x"), lambda: self.at(to, "i - 1", "j"),
                                lambda: self.at(to, "i", "j - 1"), lambda: self.at("c", "i", "j"))
            return self.loop("j", one, columns,
                             [f"{self.at(to, 'i', 'j')} = {self.blend([source, other])};"])

        makers: list[Callable[[], Lines]] = [
            lambda: inner("b"),
            lambda: [f"{self.vector('x', rows, 'i')} = {self.blend(['x[i - 1]', row('y')])};"],
            lambda: [f"{self.at('a', 'i', 0)} = {self.blend([self.at('a', 'i - 1', 'm')])};"],
            lambda: [f"{self.vector('y', rows, 'i')} = {row('x')};",
                     *self.over("j", [f"y[i] += {self.at('a', 'i', 'j')};"])],
            lambda: self.over("j", [f"{self.vector('z', columns, 'j')} += "
                                    f"{self.at('a', 'i', 'j')} * {row('y')};"]),
            lambda: [f"{self.local('s', 1)} = {self.pick('s + ', '3 * s + ', '')}{row('y')};",
                     *self.over("j", [f"{self.at('b', 'i', 'j')} += s;"])]]
        parts = [inner("a"), *(make() for make in self.random.sample(makers, self.pick(1, 2, 2)))]
        self.random.shuffle(parts)
        return self.loop("i", one, rows, [line for part in parts for line in part])

    def misordered(self) -> Lines:
        """Nests whose parallel loop is inside, or whose inner loop runs down the columns."""
        if self.chance(0.35):
            self.square(self.pick(17, 33, 40))
            to, right = self.at("a", "i", "j"), self.at(self.pick("c", "c", "c", "a"), "k", "j")
            left = self.at(self.pick("b", "b", "b", "a"), "i", "k")
            update = self.pick("+=", "+=", f"= 3 * {to} +")
            if self.chance(0.5):
                return self.over(self.pick("ikj", "ikj", "kij", "jki", "kji"),
                                 [f"{to} {update} {left} * {right};"])
            clear = self.over("j", [f"{to} = 1;"]) if self.chance(0.5) else []
            return self.over("i", clear + self.over("k", [
                self.temporary("v", left), *self.over("j", [f"{to} {update} v * {right};"])]))
        self.rectangle()
        self.axes = [Bound("n", 2), Bound("m", 2)]
        places = self.pick([(0, 0)], [(-1, 0)], [(0, -1)], [(-1, 1)], [(1, -1)], [(-1, -1)],
                           [(-1, -1), (-1, 0), (-1, 1)], [(-1, -1), (1, -1)], [(-1, 0), (1, 0)])
        terms = [self.at("a", Bound("i", di), Bound("j", dj)) for di, dj in places]
        terms.append(self.at("b", "i", "j"))
        target = self.at("a", "i", "j")
        if self.chance(0.25):
            target = self.one_of(lambda: self.vector("x", self.axes[0], "i"),
                                 lambda: self.vector("y", self.axes[1], "j"))
            terms.append(target)
        body = [f"{target} = {self.blend(terms)};"]
        for name in self.pick("ij", "ij", "ji"):
            body = self.loop(name, Bound("", 1), self.axes["ij".index(name)].plus(-1), body,
                             self.chance(0.15))
        return self.in_time(body, 0.15)

    def scratch(self) -> Lines:
        """Each row goes through one heap array, which it may or may not overwrite in full."""
        self.rectangle()
        columns = Bound("m", 1)
        self.axes = [Bound("n"), columns]
        value = self.blend([self.at("b", "i", "j"), "i"])
        form = self.pick(*["whole"] * 5, "cleared", "short", "guarded", "kept", "growing")
        store = f"work[j] {'+=' if form in ('kept', 'cleared') else '='} {value};"
        if form == "guarded":
            store = f"if ({self.at('b', 'i', 'j')} > 300) {store}"
        end = {"short": Bound("m"), "growing": Bound("(i % 7 < m ? i % 7 : m)")}.get(form, columns)
        body = self.loop("j", ZERO, end, [store])
        if form == "cleared":
            body = self.one_of(lambda: ["memset(work, 0, (m + 1) * sizeof *work);"],
                               lambda: self.over("j", ["work[j] = 0;"])) + body
        if self.chance(0.3):
            body += self.loop("j", Bound("", 1), columns, ["work[j] += 3 * work[j - 1];"])
        other = self.pick("m - j", "m - j", "j / 2", "0", "m")
        body += self.over("j", [f"{self.at('a', 'i', 'j')} = 3 * work[j] + work[{other}];"])
        nest = self.in_time(self.over("i", body), 0.15)
        if self.chance(0.3):  # The caller's, which reads it afterwards.
            self.vector("work", columns, 0)
            return nest
        read = [f"{self.local('s', 0)} = work[0] + work[m / 2];"] if self.chance(0.35) else []
        allocation = "calloc(m + 1, sizeof *work)"
        if form in ("whole", "cleared") and not read:
            allocation = self.pick(allocation, "malloc((m + 1) * sizeof *work)")
        return [f"$ *work = {allocation};", *nest, *read, "free(work);"]

    def tiled(self) -> Lines:
        """A nest tiled by hand. In the near misses, tiles overlap or depend on each other."""
        form = self.pick("map", "map", "transpose", "product", "stencil", "overlap")
        if form in ("transpose", "product"):
            self.square(self.pick(17, 33, 40) if form == "product" else self.pick(37, 131))
        else:
            self.rectangle()
            self.axes = [Bound("n", 1), Bound("m", 1)]
        cell, counters = self.at("a", "i", "j"), "ij"
        if form == "product":
            counters = self.pick("ijk", "ikj")
            body = [f"{cell} += {self.at('b', 'i', 'k')} * {self.at('c', 'k', 'j')};"]
        elif form == "transpose":
            body = [f"{cell} = {self.at(self.pick('b', 'b', 'a'), 'j', 'i')} + 1;"]
        elif form == "stencil":
            terms = [self.at("a", "i + 1", "j"), self.at("a", "i", "j + 1"), cell]
            body = [f"{self.at('a', 'i + 1', 'j + 1')} = {self.blend(terms)};"]
        else:
            body = [f"{cell} = {self.blend([cell, self.at('b', 'i', 'j')])};"]
        if self.chance(0.2):
            body.append(f"{self.local('sum', 0)} += {cell};")

        width = self.pick("4", "8", "16", "32", "5", "w")
        reach = f"{width} + 1" if form == "overlap" else width
        spelling = self.pick("@min({0}, {1})", "({0} < {1} ? {0} : {1})", "({1} < {0} ? {1} : {0})")
        sizes = {name: self.axes[name == "j"].base for name in counters}
        for name in reversed(counters):
            end = spelling.format(f"{name * 2} + {reach}", sizes[name])
            body = self.loop(name, Bound(name * 2), Bound(end), body)
        for name in reversed(counters):
            self.loops += 1
            tile = name * 2
            body = under(f"for ({self.counter} {tile} = 0; {tile} < {sizes[name]}; "
                         f"{tile} += {width})", body)
        return body
