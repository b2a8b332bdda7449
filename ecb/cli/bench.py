"""`ecb-bench`: Hydra composes a job or a sweep, and every expected error becomes one line."""

import os
import sys
from pathlib import Path
from typing import Any

import hydra
from hydra.core.hydra_config import HydraConfig
from hydra.errors import HydraException
from hydra.experimental.callback import Callback
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from ecb.cli.arguments import GROUPS, help_text, translate
from ecb.errors import InputError


class FailedCellsError(Exception):
    """Raised last, when all else has been run, stored and shown."""


@hydra.main(version_base="1.3", config_path="pkg://ecb.conf", config_name="config")
def _job(config: DictConfig) -> None:
    from ecb.cli.job import run_job  # here, so that --help and mistyped names answer at once

    state = HydraConfig.get()
    chosen = {group: state.runtime.choices.get(group) for group in GROUPS}
    in_sweep = state.mode is not None and state.mode.name == "MULTIRUN"
    sweep_folder = Path(state.runtime.output_dir) if in_sweep else None
    n_failed = run_job(_plain(config), chosen, sweep_folder)
    if n_failed:
        raise FailedCellsError(f"{n_failed} cells failed; their messages are above and in runs.csv")


class CompareJobs(Callback):
    """Ends a sweep with one table of its jobs, wherever they ran."""

    def on_multirun_end(self, config: DictConfig, **kwargs: Any) -> None:
        from ecb.cli.job import compare_jobs

        compare_jobs(Path(config.hydra.sweep.dir), Path(config.output))


def _plain(config: DictConfig) -> Any:
    return OmegaConf.to_container(config, resolve=True)


def main() -> None:
    arguments = sys.argv[1:]
    if not arguments or {"-h", "--help"} & set(arguments):
        sys.stdout.write(help_text())
        return
    os.environ["HYDRA_FULL_ERROR"] = "1"  # Hydra then raises, and leaves the printing to us
    try:
        sys.argv[1:] = translate(arguments)
        _job()
    except FailedCellsError as error:
        _stop(error, 1)
    except (InputError, HydraException, OmegaConfBaseException, OSError) as error:
        _stop(error, 2)
    except KeyboardInterrupt:
        _stop("interrupted; run the same command to resume", 130)


def _stop(cause: object, status: int) -> None:
    sys.stderr.write(f"ecb-bench: {' '.join(str(cause).split())}\n")
    sys.exit(status)


if __name__ == "__main__":
    main()
