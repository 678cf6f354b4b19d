"""Writes one random C function that steps through time: kernels, with host code between them."""

from collections.abc import Callable

from kernel import Kernel, Lines, block


class Stepper(Kernel):
    """Its nests are mostly parallel, so that there are data regions to get wrong."""

    def make_body(self) -> Lines:
        self.wildness = self.pick(0.0, 0.0, 0.0, 0.1)
        self.locals["step"] = "int step = 0"
        self.may_swap = self.passing in ("parameters", "globals", "view")
        before = self.sweep() if self.chance(0.4) else []
        between = self.on_host() if before and self.chance(0.5) else []
        body = self.sweep()
        for _ in range(self.pick(1, 2, 2, 3, 4)):
            body += self.one_of(self.sweep, self.sweep, self.in_loop, self.in_loop, self.in_loop)
        steps = self.pick("3", "3", "4", "m", "k + 2")
        if self.chance(0.3):
            test = self.counted(f"{self.local('s')} < 1e9 && step < {steps}")
            loop = block(f"while ({test})", ["step++;", *body])
        else:
            loop = block(f"for (step = 0; {self.counted(f'step < {steps}')}; step++)", body)
        return before + between + loop + (self.sweep() if self.chance(0.3) else [])

    def name(self) -> str:
        return self.pick("a", "a", "b", "b", "c")

    def spot(self) -> str:
        return self.element(self.name(), self.pick("0", "1", "n - 1", "n / 2", "step", "k", "n"))

    def sweep(self) -> Lines:
        if self.chance(0.3):
            return self.nest()
        self.loops += 1
        to, source = self.name(), self.name()
        low, high = self.pick(("0", "n"), ("0", "n"), ("1", "n - 1"), ("step", "n"), ("0", "m"))
        shift = "i" if to == source else self.pick("i", "i", "i + 1", "n - 1 - i")
        head = f"for (int i = {low}; {self.counted(f'i < {high}')}; i{self.pick('++', ' += 2')})"
        if self.chance(0.35):
            value = self.exact(f"{self.at('from', self.pick('i', 'i', 'i + 1'))} + 1")
            name = self.helper(self.fresh("sweep"),
                               "void #(int n, int m, int step, double *to, const double *from)",
                               [head, f"  {self.at('to', 'i')} = {value};", *self.in_helper()])
            return [f"{name}(n, m, step, {self.array(to)}, {self.array(source)});"]
        if self.chance(0.2):
            shift = self.element("x", "i")
        value = self.exact(f"{self.element(source, shift)} + {self.pick('1', 'step', '0.5')}")
        target = self.local("s") if self.chance(0.2) else self.element(to, "i")
        lines = [head, f"  {target} {self.pick('=', '+=') if target != 's' else '+='} {value};"]
        return block(f"if ({self.sometimes()})", lines) if self.chance(0.15) else lines

    def in_helper(self) -> Lines:
        return self.pick([], [], [], [f"if (n > 0) {self.at('to', '0')} += 2;"],
                         [self.shown(self.at("to", "n / 2"))])

    def shown(self, value: str) -> str:
        return f"exact({value});" if self.traced else f'printf(" %.17g", {value} + 0.0);'

    def sometimes(self) -> str:
        return self.one_of(lambda: "step % 2 == 0", lambda: "step == k", lambda: "k > 0",
                           lambda: f"{self.spot()} > 0", lambda: f"{self.local('s')} > 3")

    def recurrence(self) -> Lines:
        name = self.name()
        self.loops += 1
        value = self.exact(f"{self.element(name, 'i - 1')} - {self.element(self.name(), 'i')}")
        test = self.counted(f"i < {self.pick('n', '3', 'm')}")
        return [f"for (int i = 1; {test}; i++) {self.element(name, 'i')} = {value};"]

    def through_pointer(self) -> Lines:
        name = self.helper("poke", "void #(double *to, int e)",
                           [f"if ({self.at('to', 'e')} > 0) {self.at('to', 'e + 1')} -= 1;"])
        return [f"{name}({self.array(self.name())}, {self.pick('0', 'step', 'n - 2')});"]

    def copy(self) -> Lines:
        to, source = (self.plus(self.array(self.name()), self.pick("0", "1", "step")) for _ in "12")
        if self.traced:
            return [f"AT({to}, 1), AT({source}, 1), memmove({to}, {source}, 16);"]
        return [f"memmove({to}, {source}, 2 * sizeof(double));"]

    def on_host(self) -> Lines:
        makers: list[Callable[[], Lines]] = [
            lambda: [self.shown(self.spot())],
            lambda: [f"{self.spot()} = {self.exact(self.spot() + ' + 1')};"],
            lambda: [f"{self.spot()} += step;"],
            lambda: [f"{self.local('s')} += {self.spot()};"],
            lambda: [f"{self.element(self.name(), self.element('x', '1'))} -= 1;"],
            lambda: [f"{self.element('x', '1')} = step;"],
            self.recurrence, self.through_pointer, self.copy]
        lines = self.one_of(*makers)
        return [f"if ({self.sometimes()})", *block("", lines)] if self.chance(0.3) else lines

    def swap(self) -> Lines:
        a, b, old = self.array("a"), self.array("b"), self.fresh("old")
        self.swaps = True
        return [f"double *{old} = {a};", f"{a} = {b};", f"{b} = {old};"]

    def in_loop(self) -> Lines:
        if self.may_swap and self.chance(0.2):
            return self.swap()
        if self.chance(0.15):
            return [f"if ({self.sometimes()}) {self.pick('break', 'continue', 'return')};"]
        return self.on_host()
