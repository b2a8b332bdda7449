"""`ecb-bench`: Hydra composes a job or a sweep, and every expected error becomes one line."""

import io
import os
import sys
from pathlib import Path
from typing import Any, NoReturn

import hydra
from hydra.core.hydra_config import HydraConfig
from hydra.errors import HydraException
from hydra.experimental.callback import Callback
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from ecb.cli.arguments import GROUPS, help_text, translate
from ecb.cli.startup import importing
from ecb.cli.stopping import (
    RESUME,
    OutOfTime,
    Terminated,
    launcher_failure,
    stopping_at_time_limit,
    stopping_on_sigterm,
)
from ecb.cli.wording import config_key, worded
from ecb.errors import InputError

EXPECTED = (InputError, HydraException, OmegaConfBaseException, OSError)
# Python 3.14 needs Hydra 1.4, which drops `version_base` and asks which classes it may build.
HYDRA_OPTIONS: dict[str, Any] = (
    {"version_base": "1.3"}
    if hydra.__version__.startswith("1.3")
    else {"execution_whitelist": ["ecb.cli.bench.EndOfSweep", "hydra_plugins.*"]}
)


@hydra.main(config_path="pkg://ecb.conf", config_name="config", **HYDRA_OPTIONS)
def _job(config: DictConfig) -> None:
    with importing():  # only now, so that --help and mistyped names answer at once
        from ecb.cli.job import run_job

    state = HydraConfig.get()
    chosen = {group: state.runtime.choices.get(group) for group in GROUPS}
    folder = Path(state.runtime.output_dir) if state.mode == RunMode.MULTIRUN else None
    try:
        settings: Any = OmegaConf.to_container(config, resolve=True)
        with stopping_at_time_limit():
            n_failed = run_job(settings, chosen, folder)
    except (*EXPECTED, OutOfTime) as error:
        if folder is None:
            _stop(error, 2)
        # A sweep's job may be on another machine, so it leaves its error for the end of the sweep.
        (folder / "error.txt").write_text(worded(error, config_key), encoding="utf-8")
    if folder is None:
        _stop_if_failed(n_failed)


class EndOfSweep(Callback):
    """Ends a sweep with one table of its jobs, and with their first error."""

    def on_multirun_end(self, config: DictConfig, **kwargs: Any) -> None:
        from ecb.cli.job import compare_jobs

        folder = Path(config.hydra.sweep.dir)
        n_failed = compare_jobs(folder, Path(config.output), config.compare not in (None, True, False))
        for path in sorted(folder.glob("*/error.txt")):
            _stop(path.read_text(encoding="utf-8"), 2)
        _stop_if_failed(n_failed)


def main() -> None:
    arguments = sys.argv[1:]
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a console may lack the letters of a file's name
            stream.reconfigure(errors="backslashreplace")
    if not arguments or {"-h", "--help"} & set(arguments):
        sys.stdout.write(help_text())
        return
    os.environ["HYDRA_FULL_ERROR"] = "1"  # Hydra then raises, and leaves the printing to us
    try:
        sys.argv[1:] = translate(arguments)
        with stopping_on_sigterm():
            _job()
    except EXPECTED as error:
        _stop(error, 2)
    except KeyboardInterrupt:
        _stop(f"interrupted; {RESUME}", 130)
    except Terminated:
        _stop(f"terminated; {RESUME}", 143)
    except RuntimeError as error:
        if (line := launcher_failure(error)) is None:
            raise
        _stop(line, 2)


def _stop_if_failed(n_failed: int) -> None:
    if n_failed:
        _stop(f"{n_failed} cells failed; their messages are above and in runs.csv", 1)


def _stop(cause: object, status: int) -> NoReturn:
    sys.stderr.write(f"ecb-bench: {' '.join(worded(cause, config_key).split())}\n")
    sys.exit(status)


if __name__ == "__main__":
    main()
