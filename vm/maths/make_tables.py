#!/usr/bin/env python3
"""Derives the constants of the portable maths and prints tables.h: make_tables.py > tables.h"""
import math
from collections.abc import Iterable
from decimal import Decimal, getcontext

getcontext().prec = 420  # 1 / (2 pi) is needed to 1,216 bits.
NEGLIGIBLE = Decimal(10) ** -410
ONE, TWO = Decimal(1), Decimal(2)


def atan(x: Decimal) -> Decimal:
    """Euler's series, which converges for every x."""
    total, term, n = Decimal(0), x / (1 + x * x), 0
    while term > NEGLIGIBLE:
        total += term
        n += 2
        term *= n * x * x / ((n + 1) * (1 + x * x))
    return total


def sin(x: Decimal) -> Decimal:
    total, term, n = Decimal(0), x, 1
    while abs(term) > NEGLIGIBLE:
        total += term
        n += 2
        term *= -x * x / (n * (n - 1))
    return round(total, 100)  # Makes sin(pi) zero.


PI = 4 * atan(ONE)
LN2 = TWO.ln()


def split(x: Decimal, *places: int) -> list[float]:
    """Doubles that add up to x: a multiple of 2^-place for each place, then the rest."""
    parts = []
    for place in places:
        parts.append(math.ldexp(round(x * TWO ** place), -place))
        x -= Decimal(parts[-1])
    return parts + [float(x) + 0.0]


def log_cell(index: int) -> list[float]:
    """A short inverse of the cell's centre, and the logarithm of what it inverts. Cell 37 is centred on 1."""
    def point(offset: float) -> float:
        return 1 + offset / (64 if offset > 0 else 128)

    steps = 128 if index > 37 else 64
    inverse = round(steps / point(index - 37)) / steps
    if index == 36:
        inverse = 1.0  # So close to 1, a table entry and the series would cancel each other.
    assert all(abs(point(index - 37 + edge) * inverse - 1) < 2 ** -6 for edge in (-0.5, 0.5))
    return [inverse, *split(-Decimal(inverse).ln(), 42)]


def asin_coefficients(count: int) -> list[float]:
    """P in asin(x) = x + x^3 P(x^2), interpolated at the Chebyshev nodes of 0 <= x^2 <= 1/4."""
    nodes = [(1 + sin(PI / 2 + PI * (2 * i + 1) / (2 * count))) / 8 for i in range(count)]
    total = [Decimal(0)] * count
    for node in nodes:
        x = node.sqrt()
        basis = [(atan(x / (1 - node).sqrt()) - x) / x ** 3]
        for other in nodes:
            if other != node:
                raised, kept = [Decimal(0), *basis], [*basis, Decimal(0)]
                basis = [(a - other * b) / (node - other) for a, b in zip(raised, kept)]
        total = [a + b for a, b in zip(total, basis)]
    return [float(coefficient) for coefficient in total]


def literal(x: float) -> str:
    digits, exponent = x.hex().split("p")
    return f"{digits.rstrip('0').rstrip('.')}p{exponent}"


def braces(values: Iterable[float]) -> str:
    return "{" + ", ".join(map(literal, values)) + "}"


def constant(comment: str, declaration: str, value: str) -> None:
    print(f"// {comment}\ninline constexpr {declaration} = {value};\n")


def table(comment: str, declaration: str, items: list[str], per_line: int) -> None:
    lines = ["    " + ", ".join(items[i:i + per_line]) + ",\n" for i in range(0, len(items), per_line)]
    constant(comment, f"{declaration}[{len(items)}]", "{\n" + "".join(lines) + "}")


def print_exponential_tables() -> None:
    constant("The high part times any exponent is exact.", "Pair kLn2", braces(split(LN2, 42)))
    constant("ln(2) / 32. The high part times a count of 16 bits is exact.", "Pair kExpStep",
             braces(split(LN2 / 32, 42)))
    table("2^(i / 32).", "Pair kPowersOfTwo", [braces(split((LN2 * i / 32).exp(), 52)) for i in range(32)], 2)
    print("struct LogCell {\n  double inverse;\n  double log_high;\n  double log_low;\n};\n")
    table("For each cell of [0.707, 1.414): an 8-bit inverse of its centre, and -log(inverse).", "LogCell kLogCells",
          [braces(log_cell(i)) for i in range(64)], 2)


def print_angle_tables() -> None:
    constant("The high part, or half of it, adds exactly to that of an arctangent.", "Pair kWidePi",
             braces(split(PI, 49)))
    table("pi / 32 as a sum. All but the last part have 23 bits, so they multiply exactly by a count of 30 bits.",
          "double kAngleStep", [literal(part) for part in split(PI / 32, 26, 49, 72)], 4)
    table("sin(i pi / 32). The high part has 26 bits.", "Pair kSines",
          [braces(split(sin(PI * i / 32), 26)) for i in range(64)], 2)
    bits = int(TWO ** (38 * 32) / (2 * PI))
    table("The bits of 1 / (2 pi), from 64 places before the point.", "uint32_t kTurnsPerRadian",
          [f"0x{bits >> 32 * i & 0xffffffff:08x}" for i in reversed(range(40))], 8)
    table("atan(i / 32).", "Pair kArctangents", [braces(split(atan(ONE * i / 32), 50)) for i in range(33)], 2)
    table("P in asin(x) = x + x^3 P(x^2) for |x| <= 1/2, the constant term first.", "double kAsinCoefficients",
          [literal(c) for c in asin_coefficients(13)], 4)


def main() -> None:
    print("// Written by make_tables.py; change that, not this.\n#pragma once\n")
    print('#include <cstdint>\n\n#include "vm/maths/exact.h"\n\n// clang-format off\nnamespace spellvm::maths {\n')
    print_exponential_tables()
    print_angle_tables()
    print("}  // namespace spellvm::maths\n// clang-format on")


if __name__ == "__main__":
    main()
