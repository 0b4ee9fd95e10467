"""Compose the config, with Hydra's errors in our words."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from hydra import compose, initialize_config_module
from hydra.core.global_hydra import GlobalHydra
from hydra.errors import HydraException, OverrideParseException
from omegaconf import DictConfig
from omegaconf.errors import OmegaConfBaseException

from qe_rank.errors import UserError
from qe_rank.experiments.config import Config

CONFIG = "config"


@contextmanager
def our_hydra() -> Iterator[None]:
    """Point Hydra at our config. A calling program's Hydra is set aside meanwhile."""
    theirs, GlobalHydra.instance().hydra = GlobalHydra.instance().hydra, None
    try:
        with _explaining_errors(), initialize_config_module("qe_rank.conf", version_base="1.3"):
            yield
    finally:
        GlobalHydra.instance().hydra = theirs


def search_path(folder: Path | None) -> list[str]:
    """Return the override that adds a folder of the user's config groups, if there is one."""
    return [f"hydra.searchpath=['file://{folder.resolve()}']"] if folder else []


def compose_config(overrides: Sequence[str]) -> Config:
    """Of two choices from one group, the later wins."""
    with _explaining_errors():
        return Config.read(_compose(tuple(overrides)))


@lru_cache(16)
def _compose(overrides: tuple[str, ...]) -> DictConfig:
    with our_hydra():
        return compose(CONFIG, list(overrides))


@contextmanager
def _explaining_errors() -> Iterator[None]:
    try:
        yield
    except OverrideParseException as error:
        example = "\"data.train='my files/été'\""
        raise UserError(f"Cannot parse {error.override}. Quote odd values twice, as in {example}.") from error
    except (HydraException, OmegaConfBaseException) as error:
        raise UserError(str(error).partition("Config search path")[0].strip()) from error
