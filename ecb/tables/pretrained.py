"""Finding a pretrained model's files: in a folder, in the hub's cache, or by download."""

from dataclasses import dataclass
from pathlib import Path

from huggingface_hub import hf_hub_download, try_to_load_from_cache
from huggingface_hub.errors import (
    EntryNotFoundError,
    HFValidationError,
    LocalEntryNotFoundError,
    RepositoryNotFoundError,
)

from ecb.environment import is_offline
from ecb.errors import InputError

TOKENIZER = "tokenizer.json"
# In order of preference: the quantised network is a quarter of the size.
NETWORKS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")


@dataclass(frozen=True)
class ModelFiles:
    tokenizer: Path
    network: Path


def find_model(model: str) -> ModelFiles:
    """The files of a folder or a hub name. The hub is asked only for a model that is not yet cached."""
    if Path(model).is_dir():
        if files := _files_in(Path(model)):
            return files
        raise _incomplete(model)
    try:
        cached = try_to_load_from_cache(model, TOKENIZER)
        if isinstance(cached, str) and (files := _files_in(Path(cached).parent)):
            return files
        if is_offline():
            raise InputError(f"the model {model} is not cached, and ECB_OFFLINE forbids downloads")
        return _download(model)
    except (HFValidationError, RepositoryNotFoundError) as error:
        raise InputError(
            f"{model} is neither a folder nor a model that the Hugging Face hub offers"
        ) from error
    except InputError:
        raise
    except Exception as error:  # the hub passes on the errors of whichever HTTP client it uses
        cause = " ".join(str(error).split())
        raise InputError(f"cannot download the model {model}: {cause}") from error


def _files_in(folder: Path) -> ModelFiles | None:
    networks = [folder / name for name in NETWORKS if (folder / name).is_file()]
    if networks and (folder / TOKENIZER).is_file():
        return ModelFiles(folder / TOKENIZER, networks[0])
    return None


def _download(model: str) -> ModelFiles:
    for name in NETWORKS:
        try:
            return ModelFiles(Path(hf_hub_download(model, TOKENIZER)), Path(hf_hub_download(model, name)))
        except LocalEntryNotFoundError:  # the hub did not answer, so the file may well exist
            raise
        except EntryNotFoundError:
            continue
    raise _incomplete(model)


def _incomplete(model: str) -> InputError:
    return InputError(f"{model} is not an ONNX sentence model: it needs {TOKENIZER} and onnx/model.onnx")
