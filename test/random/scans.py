"""The scans among the programs of chains.py, and the recurrences that only resemble them."""

from frame import ZERO, Bound, Frame
from kernel import Lines, block

# For each operator of a scan, the data that keeps it changing and the value that it starts from.
SCANS = {"+": ("Noise", 5), "*": ("Odd", 3), "min": ("Falling", 100000), "max": ("Rising", 2),
         "&": ("MostBits", 0x3ffffff7), "|": ("FewBits", 64), "^": ("Noise", 9),
         "&&": ("FewZeros", 1), "||": ("FewBits", 0)}


class Scans(Frame):
    def fold(self, operator: str, to: str, running: str, term: str) -> str:
        """A statement that sets `to` to `running operator term`."""
        if operator in ("min", "max"):
            test, name = ("<", "least") if operator == "min" else (">", "most")
            forms = [f"{to} = @{name}({running}, {term});",
                     f"{to} = {term} {test} {running} ? {term} : {running};"]
            if to == running:
                forms.append(f"if ({term} {test} {to}) {to} = {term};")
            elif to == term:
                forms.append(f"if ({running} {test} {to}) {to} = {running};")
            if self.element == "double":
                forms.append(f"{to} = f{operator}({running}, {term});")
            return self.pick(*forms)
        forms = [f"{to} = {running} {operator} {term};", f"{to} = {term} {operator} {running};"]
        if to in (running, term) and len(operator) == 1:
            forms += [f"{to} {operator}= {term if to == running else running};"] * 3
        return self.pick(*forms)

    def scan(self) -> Lines:
        miss = self.chance(0.25)
        operators = ["+"] * 5 + list(SCANS)
        if not miss and self.chance(0.45):
            self.element, self.may_overlap = self.pick("int", "int", "long", "double"), False
            operators = [each for each in operators if each != "*"
                         and (self.element != "double" or each in ("+", "min", "max"))]
        self.line(padding=0)
        down = self.chance(0.2)
        first, end = ZERO, Bound("n")
        two = self.chance(0.2)
        places = [self.chance(0.45) for _ in range(1 + two)]
        ahead = self.chance(0.35)  # Whether the recurrence is written from the side of its source.
        distance = 2 if miss and self.chance(0.2) else 1
        if any(places):
            if self.unsigned or self.chance(0.5):
                self.line(padding=distance)
            end = self.axes[0]
            if ahead != down:
                end = end.plus(-distance)
            else:
                first = first.plus(distance)
        other = Bound("i", distance if ahead != down else -distance)

        body = []
        for in_place, (to, source, scalar) in zip(places, [("a", "b", "s"), ("c", "d", "r")]):
            operator = self.pick(*operators)
            self.flavour = SCANS[operator][0]
            if in_place:
                new, old = (other, "i") if ahead else ("i", other)
                body += self.in_place(operator, self.at(to, new), self.at(to, old), source,
                                      miss and distance == 1)
            else:
                body += self.through(operator, scalar, to, source, miss)
            miss = miss and self.chance(0.5)
        if self.chance(0.15):
            body.append(f"{self.local('sum', 0, 'unsigned long')} += (long){self.at('a', 'i')};")
        if self.chance(0.15):
            body.insert(self.pick(0, len(body)), f"{self.at('e', 'i')} = {self.at('a', 'i')} + 1;")
        nest = self.loop("i", first, end, body, down, 2 if self.chance(0.06) else 1)
        return self.in_time(nest, 0.15 if self.may_overlap else 0)

    def in_place(self, operator: str, new: str, old: str, source: str, miss: bool) -> Lines:
        if miss:
            term = self.at(source, "i")
            return [self.pick(f"{new} = 2 * {old} + {term};", f"{new} = {term} - {old};",
                              f"{new} = {old} * {term} + 1;", f"{new} = ({old} + {term}) / 2;",
                              f"if ({term} > 200) {new} += {old};", f"{new} = {old} + ({old} & 6);",
                              f"{new} = {old} + {term} + {self.at('a', 'i / 2')};",
                              f"{new} = {term} % 9 ? {old} + {term} : 0;")]
        term = new if self.chance(0.45) else self.at(source, "i")
        if self.chance(0.2):
            name = f"{source}_i"
            return [self.temporary(name, term), self.fold(operator, new, old, name)]
        return [self.fold(operator, new, old, term)]

    def through(self, operator: str, scalar: str, to: str, source: str, miss: bool) -> Lines:
        narrow = operator in ("+", "^") and self.element != "double" and self.chance(0.1)
        self.local(scalar, SCANS[operator][1], "unsigned char" if narrow else "$", live=0.6)
        target = self.at(to, "i")
        term = target if self.chance(0.2) else self.at(source, "i")
        lines = []
        if self.chance(0.3):
            value = self.pick(term, f"{term} * 2 + 1") if operator in "+*^" else term
            lines, term = [self.temporary(f"{source}_i", value)], f"{source}_i"
        update = [self.fold(operator, scalar, scalar, term)]
        if miss:
            update = [self.pick(
                f"if ({scalar} % 4 != 3) {scalar} += {term}; else {scalar}++;",
                f"if ({scalar} < 20000) {scalar} += {term};", f"{scalar} = 3 * {scalar} + {term};",
                f"{scalar} = {term} - {scalar};", f"{scalar} += {term} + ({scalar} & 1);",
                f"{scalar} = ({scalar} + {term}) ^ 5;", f"{scalar} += {term}, {scalar} *= 3;",
                f"if ({term} % 16 == 0) {scalar} = 0; else {scalar} += {term};",
                f"{scalar} = @most({scalar} + {term} % 9, 4) - 4;")]
        store = [f"{target} = {self.pick(scalar, scalar, scalar, f'{scalar} + {term}')};"]
        if self.chance(0.25):
            test = f"{self.vector('x', self.axes[0], 'i', 'Small', 'int')} {self.pick('>', '==')} 1"
            form = self.pick("update", "update", "store", "skip")
            if form == "skip":
                lines.insert(0, f"if ({test}) continue;")
            elif form == "store":
                store = block(f"if ({test})", store)
            else:
                update = block(f"if ({test})", update)
        # A sum that reads back its own store doubles each time, which only unsigned types survive.
        if (term != target or self.may_overlap) and self.chance(0.5):
            return lines + store + update
        return lines + update + store
