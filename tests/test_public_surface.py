"""What programs may rely on. A line may be added to public_surface.txt, and never changed or removed."""

import inspect
from importlib import import_module
from pathlib import Path

import typer.main

from memveil.app import cli
from memveil.app.server import api, memory_routes, proxy
from memveil.app.server.application import create_app
from memveil.app.server.review import ReviewQueue
from memveil.engine.engine import Engine
from memveil.engine.settings import Settings
from memveil.engine.taxonomy import TYPES

# The endpoint and the wrappers call these. The docs leave them out, so they are not public.
INTERNAL = ("PrivateMemory.drafter", "PrivateMemory.write", "protect(policy)", "protect(spans)")


def parameters(name, function):
    yield f"python {name}"
    for position, parameter in enumerate(inspect.signature(function).parameters.values()):
        place = f"at {position}" if parameter.kind is parameter.POSITIONAL_OR_KEYWORD else parameter.kind.description
        if parameter.name != "self":
            yield f"python {name}({parameter.name}) {place}" + " required" * (parameter.default is parameter.empty)


def python_names():
    for package in ("memveil.engine", "memveil.engine.memory", "memveil.engine.dp"):
        for name in (module := import_module(package)).__all__:
            value = getattr(module, name)
            if inspect.isfunction(value):
                yield from parameters(f"{package}.{name}", value)
                continue
            yield f"python {package}.{name}"
            yield from (f"python {package}.{name}.{member}" for member in getattr(value, "__members__", ()))
            for member, function in vars(value).items():
                if inspect.isfunction(function) and (member == "__init__" or member[0] != "_"):
                    yield from parameters(f"{package}.{name}.{member}", function)
    yield from (
        f"option of the wrappers {key}" for key in import_module("memveil.engine.memory").Options.__annotations__
    )


def commands(name, command):
    yield f"command {name}"
    yield from (f"command {name} {flag}" for each in command.params for flag in [*each.opts, *each.secondary_opts])
    for word, inner in getattr(command, "commands", {}).items():
        yield from commands(f"{name} {word}", inner)


def routes():
    for route in (*api.router.routes, *memory_routes.router.routes, *proxy.router.routes, *proxy.relays):
        yield from (f"route {method} {route.path}" for method in route.methods)
    for name, schema in create_app(Engine(), ReviewQueue()).openapi()["components"]["schemas"].items():
        yield from (f"field {name}.{field}" for field in schema.get("properties", ()))


def surface():
    cli.add_commands()
    return {
        *(name for name in python_names() if not any(internal in name for internal in INTERNAL)),
        *commands("memveil", typer.main.get_command(cli.app)),
        *routes(),
        *(f"setting {section}.{key}" for section, keys in Settings().model_dump().items() for key in keys),
        *(f"type {name} {level}" for name, level in TYPES.items()),
    }


def test_the_public_surface_is_the_pinned_one():
    pinned, today = set(Path(__file__).with_name("public_surface.txt").read_text().splitlines()), surface()
    assert not pinned - today, "a released name is gone or has changed"
    assert not today - pinned, "pin each new public name, or make it private"
