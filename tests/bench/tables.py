"""Markdown, printed a row at a time."""

from timing import Figures


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_heading(title: str, *columns: str) -> None:
    print(f"\n## {title}\n")
    print_row(*columns)
    print_row("---", *["---:"] * (len(columns) - 1))


def seconds(value: float) -> str:
    return f"{value:.{3 if value < 1 else 2 if value < 10 else 1}f}"


def time_and_memory(figures: Figures) -> str:
    return f"{seconds(figures.seconds)} / {figures.peak_mib:.0f}"


def run_counts(*figures: Figures) -> str:
    return ", ".join(str(each.runs) for each in figures)
