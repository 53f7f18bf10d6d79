"""What is timed, in the words of each tool."""

from dataclasses import dataclass

from timing import Cue

PLAIN, JSON, TUI = "--plain", "--json", "TUI"
INTERFACES = (PLAIN, JSON, TUI)

PLANNED = r"planned in|\d decision"
READ = (Cue(PLANNED, "q"),)
RUN = (Cue(PLANNED, "Xy"), Cue("Done", "q"))
REVIEW = (Cue(r"\d replace", "q"),)


@dataclass(frozen=True)
class Task:
    """In a command, {leaf} is a resource that no other depends on."""

    name: str
    belay: str
    tofu: str = ""
    pulumi: str = ""
    state: str = "deployed"  # Or "empty". Each run starts from a copy of it.
    release: int = 1  # The program's. The second replaces every resource.
    plans: str = ""  # The action that the output must count, for every resource...
    count: int = 0  # ...or for this many.
    writes: bool = False  # Whether it may change the state.
    output: str = "output"  # The file that takes its output, which a later task may read.
    has_json: bool = True
    cues: tuple[Cue, ...] = ()  # How it is done in the TUI, where that takes the place of --yes.

    @property
    def interfaces(self) -> list[str]:
        has = {PLAIN: True, JSON: self.has_json, TUI: bool(self.cues)}
        return [interface for interface in INTERFACES if has[interface]]


CREATE_PLAN = Task(
    "Plan from empty", "preview", "plan", "preview --refresh",
    state="empty", plans="create", cues=READ,
)  # fmt: skip
APPLY = Task(
    "Apply", "up --yes", "apply -auto-approve", "up --yes --refresh",
    state="empty", plans="create", writes=True, cues=RUN,
)  # fmt: skip
NO_OP_PLAN = Task("No-op plan", "preview", "plan", "preview --refresh", plans="same", cues=READ)
REPLACE_PLAN = Task(
    "Plan that replaces all", "preview", "plan", "preview --refresh",
    release=2, plans="replace", cues=READ,
)  # fmt: skip
DESTROY = Task(
    "Destroy", "destroy --yes", "destroy -auto-approve", "destroy --yes --refresh",
    plans="delete", writes=True, cues=RUN,
)  # fmt: skip
LIFE_CYCLE = (CREATE_PLAN, APPLY, NO_OP_PLAN, REPLACE_PLAN, DESTROY)
REPLACE = Task(
    "Apply that replaces all", "up --yes", "apply -auto-approve",
    release=2, plans="replace", writes=True, cues=RUN,
)  # fmt: skip

# In this order, since some read the files of earlier ones.
FEATURES = (
    REPLACE,
    Task("Refresh", "refresh --yes", "apply -refresh-only -auto-approve",
         plans="same", writes=True, cues=READ),
    Task("`why`", "why {leaf}", release=2),
    Task("`graph`", "graph", "graph", release=2),
    Task("`graph --exclude '**'`", "graph --exclude **", "graph", release=2),
    Task("`graph --dot`", "graph --dot", release=2, has_json=False),
    Task("Plan with `--delete-first '*'`", "preview --delete-first *",
         release=2, plans="replace", cues=READ),
    Task("Plan that replaces one `--target`", "preview --replace {leaf} --target {leaf}",
         "plan -replace={leaf} -target={leaf}", plans="replace", count=1, cues=READ),
    Task("Save a plan that replaces all", "preview --save-plan saved", "plan -out=saved",
         release=2, plans="replace"),
    Task("Review the saved plan", "review saved", "show saved",
         release=2, plans="replace", cues=REVIEW),
    Task("Apply the saved plan", "up --plan saved --yes", "apply saved",
         release=2, plans="replace", writes=True, cues=RUN),
    Task("Review OpenTofu's plan", "review tofu.json", plans="replace", cues=REVIEW),
    Task("`state ls`", "state ls", "state list"),
    Task("`state show`", "state show {leaf}", "state show {leaf}"),
    Task("`state rename`", "state rename {leaf} {leaf}_new", "state mv {leaf} {leaf}_new",
         writes=True, has_json=False),
    Task("`stack export`", "stack export", "state pull", output="exported", has_json=False),
    Task("`stack import`", "stack import --yes --file exported", "state push -force exported",
         state="empty", writes=True, has_json=False),
    Task("`stack output`", "stack output", "output"),
    Task("`stack history`", "stack history"),
    Task("`config set`", "config set colour blue", has_json=False),
    Task("`config get`", "config get colour"),
)  # fmt: skip
