"""What all users of a neural model share. PyTorch is imported only when a function needs it."""

import warnings
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

from turnmill.console import say
from turnmill.errors import TurnmillError, missing_extra

if TYPE_CHECKING:
    import torch

Question = TypeVar("Question")
Answer = TypeVar("Answer")
Result = TypeVar("Result")

BF16_INSTRUCTIONS = ("avx512_bf16", "amx_bf16", "bf16")
"""PyTorch's names for them, on x86 and on Arm."""
NO_GPU = "PyTorch finds no GPU"


@cache
def _gpu_fault() -> str:
    """Why the GPU cannot be used, if it cannot. PyTorch also finds one that it cannot run."""
    import torch

    if not torch.cuda.is_available():
        return NO_GPU
    try:
        torch.ones(2, 2, device="cuda").mm(torch.ones(2, 2, device="cuda")).cpu()
    except RuntimeError as error:
        cause = str(error).strip().partition("\n")[0]
        return f"PyTorch {torch.__version__} cannot use this GPU ({cause})"
    return ""


@cache
def _say_once(message: str) -> None:
    say(message)


def pick_device(name: str = "auto", *, mps: bool = False) -> "torch.device":
    """`cpu`, `cuda`, or for `auto` a GPU if one works. `mps` lets that be Apple's."""
    import torch

    if name == "cpu":
        return torch.device("cpu")
    if not (fault := _gpu_fault()):
        return torch.device("cuda")
    if name == "cuda":
        raise TurnmillError(f"The device is set to cuda, but {fault}.")
    if fault != NO_GPU:
        _say_once(f"{fault}, so the CPU takes over.")
    return torch.device("mps" if mps and torch.mps.is_available() else "cpu")


def has_bf16(device: "torch.device") -> bool:
    """Whether the processor multiplies bf16 itself. Emulated, it is slower than fp32."""
    import torch

    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    # PyTorch can be told to use fewer instructions than the processor has.
    if device.type != "cpu" or torch.backends.cpu.get_cpu_capability() == "AVX2":
        return False
    return any(map(torch.cpu.get_capabilities().get, BF16_INSTRUCTIONS))


@contextmanager
def loading(name: str, what: str = "the model") -> Iterator[None]:
    """Around `from_pretrained`: no progress bar, and one line if the model cannot be had."""
    from transformers.utils.logging import disable_progress_bar

    disable_progress_bar()
    try:
        yield
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise TurnmillError(f"Cannot load {what} '{name}': {cause}") from None


def load_pretrained(
    kind: Any, name: str, what: str = "the model", **options: Any
) -> tuple[Any, Any]:
    """A network of a class such as `AutoModel`, and its tokenizer, from the Hub or a folder."""
    from transformers import AutoTokenizer

    with loading(name, what):
        return kind.from_pretrained(name, **options), AutoTokenizer.from_pretrained(name)


def with_lora(network: Any, rank: int) -> Any:
    """Add adapters to the network in place, and freeze the rest. `merge_and_unload` ends it."""
    try:
        from peft import LoraConfig, get_peft_model
    except ImportError:
        raise missing_extra("LoRA", "lora") from None

    config = LoraConfig(r=rank, lora_alpha=2 * rank, target_modules="all-linear")
    # PEFT warns of the settings that it adjusts by itself, as for GPT-2's transposed weights.
    with warnings.catch_warnings(action="ignore"):
        return get_peft_model(network, config)


def lockstep(
    procedures: Sequence[Generator[Question, Answer, Result]],
    answer: Callable[[dict[int, Question]], Sequence[Answer]],
    finished: Callable[[], object] = lambda: None,
) -> list[Result]:
    """Run generators side by side, so that a model answers them in batches; give their results.

    `answer` gets what each running procedure asks next, by its index, and answers in that order.
    """
    results: dict[int, Result] = {}
    answers: dict[int, Any] = dict.fromkeys(range(len(procedures)))
    while answers:
        questions = {}
        for index, given in answers.items():
            try:
                questions[index] = procedures[index].send(given)
            except StopIteration as end:
                results[index] = end.value
                finished()
        answers = dict(zip(questions, answer(questions), strict=True)) if questions else {}
    return [results[index] for index in range(len(procedures))]
