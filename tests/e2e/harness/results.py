"""The JSON that belay prints, with the questions that tests ask of it."""

from typing import Any

Json = dict[str, Any]


class Plan(Json):
    """What `preview --json` prints."""

    def resource(self, name: str) -> Json:
        matches: list[Json] = [row for row in self["resources"] if row["name"] == name]
        assert len(matches) == 1, f"{len(matches)} resources are named {name}"
        return matches[0]

    @property
    def changes(self) -> dict[str, str]:
        """The action of each resource that does not stay the same."""
        return {row["name"]: row["action"] for row in self["resources"] if row["action"] != "same"}

    @property
    def steps(self) -> list[str]:
        """Each step as "op:name", in an order in which they can run."""
        return [f"{step['op']}:{step['name']}" for step in self["steps"]]

    def forcing(self, name: str) -> set[str]:
        diff = self.resource(name).get("diff", [])
        return {change["path"] for change in diff if change.get("forcesReplace")}

    def why(self, name: str) -> list[tuple[str, str | None, str]]:
        """The chain to the nearest root: each link's resource, path and cause."""
        chain = self.resource(name)["why"]
        return [(link["name"], link.get("path"), link["cause"]) for link in chain]

    def hazards(self, kind: str) -> list[Json]:
        return [hazard for hazard in self["hazards"] if hazard["kind"] == kind]


class Run(list[Json]):
    """The events that `up --json` prints."""

    @property
    def plan(self) -> Plan:
        return Plan(self.events("plan")[0]["plan"])

    def events(self, kind: str) -> list[Json]:
        return [event for event in self if event["event"] == kind]

    @property
    def messages(self) -> str:
        return "\n".join(event["message"] for event in self if event.get("message"))

    def steps(self, status: str = "done") -> list[str]:
        """Each step that reached `status`, as "op:name", in the order in which they did."""
        return [f"{e['op']}:{e['name']}" for e in self.events("step") if e["status"] == status]
