"""Every Terraform type and property in the table of keys exists in its provider's schema."""

import json
import re
from pathlib import Path

import yaml

from harness.system import ROOT

ALWAYS = {"aws", "local", "postgresql", "random", "time"}
WHEN_INSTALLED = {"azurerm", "google", "kubernetes"}


def listed(value):
    return value if isinstance(value, list) else [value]


def properties(entry):
    for key in listed(entry.get("unique", [])):
        (parts,) = key.values() if isinstance(key, dict) else [key]
        for part in parts.split():
            yield from filter(None, re.split(r"[:?=]", part)[0].split("|"))


def can_be_set(block, path):
    """Whether `path` leads to an input, through blocks that belay shows as one object."""
    name, _, rest = path.partition(".")
    if nested := block.get("block_types", {}).get(name):
        single = nested["nesting_mode"] == "single" or nested.get("max_items") == 1
        return single and can_be_set(nested["block"], rest)
    attribute = block.get("attributes", {}).get(name, {})
    is_input = attribute.get("required") or attribute.get("optional")
    return is_input and (not rest or attribute["type"] == "dynamic")


def resource_schemas(tofu):
    sources = {
        path.name: str(path.relative_to(folder))
        for folder in tofu.env["BELAY_PLUGIN_PATH"].split(":")
        for path in Path(folder).glob("*/*/*")
        if path.name in ALWAYS | WHEN_INSTALLED
    }
    assert ALWAYS <= sources.keys()
    required = {name: {"source": source} for name, source in sources.items()}
    module = {"terraform": {"required_providers": required}}
    (tofu.path / "main.tf.json").write_text(json.dumps(module))
    tofu.run("init")
    providers = json.loads(tofu.run("providers", "schema", "-json"))["provider_schemas"]
    return {name: providers[source]["resource_schemas"] for name, source in sources.items()}


def test_table_names_only_real_types_and_inputs(tofu):
    schemas = resource_schemas(tofu)
    table = yaml.safe_load((ROOT / "src/catalog/types.yaml").read_text())
    mistakes, checked = [], set()
    for name, entry in table.items():
        for kind in [name, *listed(entry.get("also", []))]:
            provider = kind.partition("_")[0]
            if ":" in kind or provider in WHEN_INSTALLED - schemas.keys():
                continue
            checked.add(provider)
            if schema := schemas[provider].get(kind):
                paths = properties(entry)
                mistakes += [f"{kind}.{p}" for p in paths if not can_be_set(schema["block"], p)]
            else:
                mistakes.append(kind)
    assert mistakes == []
    assert checked == schemas.keys()
