"""The request for one dialogue, and the checks of what comes back."""

from turnmill.corpus.records import Dialogue
from turnmill.language.text import is_han, language_of
from turnmill.llm.records import Request
from turnmill.llm.structured import schema_of
from turnmill.synthesis.context import ModelContext
from turnmill.synthesis.generate.briefs import Brief
from turnmill.synthesis.generate.exemplars import excerpt, theme
from turnmill.synthesis.labels.scheme import Scheme
from turnmill.synthesis.screen.rules import Fault, check
from turnmill.synthesis.transcript import LabelledDialogue, WrittenDialogue, read_dialogue

SCHEMAS = schema_of(WrittenDialogue), schema_of(LabelledDialogue)
TOKENS_PER_EXCHANGE = 130
COPIED_SHARE = 0.6
# The length of a run that shows copying, in letters and in Chinese characters.
SHINGLE_LETTERS, SHINGLE_HAN = 12, 5


def writing_request(number: int, brief: Brief, scheme: Scheme, context: ModelContext) -> Request:
    settings = context.params.generate
    prompt = context.templates.prompt(
        "writer",
        number=f"{settings.seed}-{number + 1}",
        scheme=scheme,
        style=brief.style,
        plan=brief.plan,
        theme=theme(brief.theme) if brief.theme else "",
        exemplars=[excerpt(each, bool(place % 2)) for place, each in enumerate(brief.exemplars)],
    )
    return Request(
        prompt,
        lambda text: context.anonymize_dialogue(read_dialogue(text, scheme)),
        schema=SCHEMAS[not all(each.speaker for each in scheme.values())],
        expected_tokens=brief.plan.exchanges * TOKENS_PER_EXCHANGE,
        temperature=settings.temperature,
        about=brief.shown(),
    )


def sure_fault(dialogue: Dialogue, brief: Brief, context: ModelContext) -> Fault | None:
    """What is surely wrong with a dialogue, so that it is not worth a review."""
    if copied := next((each for each in brief.exemplars if copies(dialogue, each)), None):
        return Fault("copied_exemplar", copied.id)
    language = context.pack.language
    if language_of(" ".join(turn.text for turn in dialogue.turns), language) != language:
        return Fault("wrong_language", f"not in {language}")
    fault = check(dialogue, context.pack)
    return fault if fault and fault.is_sure else None


def copies(dialogue: Dialogue, exemplar: Dialogue) -> bool:
    """Whether most of what the user says is the exemplar's. Agents may well share a script."""

    def shingles(each: Dialogue) -> set[str]:
        texts = [
            "".join(filter(str.isalpha, t.text.lower())) for t in each.turns if t.speaker == "user"
        ]
        width = SHINGLE_HAN if any(map(is_han, "".join(texts))) else SHINGLE_LETTERS
        return {text[i : i + width] for text in texts for i in range(max(1, len(text) - width + 1))}

    own = shingles(dialogue)
    return len(own & shingles(exemplar)) > COPIED_SHARE * len(own)
