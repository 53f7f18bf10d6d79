"""Starts a Python program with the project's own Pulumi SDK, which has no runner of its own.

The adjustments reach into that SDK, so each first checks that it finds what it expects. None
changes a value that the program sees."""

import asyncio
import inspect
import logging
import os
import runpy
import sys
import traceback
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import FrameType, TracebackType
from typing import Any, Callable, NoReturn, Optional

try:
    import pulumi
    import pulumi.dynamic
    import pulumi.runtime
except ImportError as missing:
    sys.exit(f"{missing} for {sys.executable}; install the program's requirements")

REPORTED_FAILURE = 32
TRACE_LENGTH = 30


def configure() -> None:
    names = ("organization", "project", "stack", "root_directory", "monitor", "engine")
    given: dict[str, Any] = {name: os.environ[f"PULUMI_{name.upper()}"] for name in names}
    given["parallel"] = int(os.environ["PULUMI_PARALLEL"])
    given["dry_run"] = os.environ["PULUMI_DRY_RUN"] == "true"
    understood = inspect.signature(pulumi.runtime.Settings).parameters
    settings = {name: value for name, value in given.items() if name in understood}
    pulumi.runtime.configure(pulumi.runtime.Settings(**settings))
    pulumi.runtime.set_all_config(
        pulumi.runtime.get_config_env(), pulumi.runtime.get_config_secret_keys_env()
    )


def drop_debug_logs() -> None:
    """Each is a blocking call, and belay discards them."""
    pulumi.log.debug = lambda *_args, **_options: None


def trace_from_the_caller() -> None:
    """The SDK skips a fixed number of constructors, and so often reports a subclass's."""
    module = sys.modules.get("pulumi.runtime.resource")
    source = getattr(module, "source_pb2", None)
    if source is None or not hasattr(module, "_get_stack_trace"):
        return

    def stack_trace() -> Any:
        frames: list[Any] = []
        resource = None
        frame: Optional[FrameType] = inspect.currentframe()
        while frame and len(frames) < TRACE_LENGTH:
            owner = frame.f_locals.get("self") if frame.f_code.co_name == "__init__" else None
            if resource is None:
                resource = owner
            elif owner is not resource:
                uri = Path(frame.f_code.co_filename).absolute().as_uri()
                frames.append({"pc": {"uri": uri, "line": frame.f_lineno}})
            frame = frame.f_back
        return source.StackTrace(frames=frames)

    setattr(module, "_get_stack_trace", stack_trace)


def explain_undeclared_outputs() -> None:
    """A dynamic resource has only the outputs that its constructor names."""

    def refuse(resource: object, name: str) -> NoReturn:
        message = f"{type(resource).__name__!r} object has no attribute {name!r}"
        advice = f". If it is an output, add `{name!r}: None` to the properties of the resource."
        raise AttributeError(message if name.startswith("_") else message + advice)

    if not hasattr(pulumi.dynamic.Resource, "__getattr__"):
        setattr(pulumi.dynamic.Resource, "__getattr__", refuse)


def record_callback_failures() -> dict[int, TracebackType]:
    """asyncio drops a traceback on its way through several awaits. Returns them by exception id."""
    origins: dict[int, TracebackType] = {}
    original = pulumi.Output.apply

    def apply(self: Any, func: Callable[[Any], Any], *args: Any, **options: Any) -> Any:
        def recorded(value: Any) -> Any:
            try:
                return func(value)
            except Exception as error:
                if error.__traceback__:
                    origins[id(error)] = error.__traceback__
                raise

        return original(self, recorded, *args, **options)

    setattr(pulumi.Output, "apply", apply)
    return origins


def describe(error: Exception, origin: Optional[TracebackType]) -> str:
    """Its traceback, without the frames of the SDK and the interpreter."""
    libraries = (os.path.dirname(pulumi.__file__), os.path.dirname(asyncio.__file__), "<", __file__)
    report = traceback.TracebackException.from_exception(
        error.with_traceback(origin or error.__traceback__)
    )
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(libraries)]
    return "".join(report.format())


def main() -> int:
    del sys.argv[0]
    sys.path[0] = os.getcwd()
    program = os.path.abspath(sys.argv[0])
    loop = asyncio.new_event_loop()
    asyncio.set_event_loop(loop)
    # Each open request takes a thread.
    loop.set_default_executor(ThreadPoolExecutor(int(os.environ["PULUMI_PARALLEL"])))
    # A failure leaves tasks unfinished, and asyncio would complain of each.
    logging.getLogger("asyncio").setLevel(logging.CRITICAL)

    configure()
    drop_debug_logs()
    trace_from_the_caller()
    explain_undeclared_outputs()
    origins = record_callback_failures()

    def run() -> None:
        runpy.run_path(program, run_name="__main__")

    try:
        loop.run_until_complete(pulumi.runtime.run_in_stack(run))
    except Exception as error:
        is_plain = isinstance(error, pulumi.RunError)
        pulumi.log.error(str(error) if is_plain else describe(error, origins.get(id(error))))
        return REPORTED_FAILURE
    return 0


if __name__ == "__main__":
    sys.exit(main())
