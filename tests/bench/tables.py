"""Markdown, printed a row at a time."""

from timing import Figures


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_heading(title: str, *columns: str) -> None:
    print(f"\n## {title}\n")
    print_row(*columns)
    print_row("---", *["---:"] * (len(columns) - 1))


def three_digits(value: float) -> str:
    decimals = sum(value < limit for limit in (1, 10, 100))
    return f"{value:.{decimals}f}"


def time_and_memory(figures: Figures) -> str:
    return f"{three_digits(figures.seconds)} / {figures.peak_mib:.0f}"


def run_counts(*figures: Figures) -> str:
    return ", ".join(str(each.runs) for each in figures)
