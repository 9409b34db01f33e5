"""What the readers of documents and of streams share."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from ._errors import ChannelName, ContractError, TooDeep, unexpected
from ._exits import killed, was_killed
from ._outcomes import Outcome, Outcomes
from ._prose import holds_json
from ._runs import Content, OutputFile, Run

if TYPE_CHECKING:
    from ._documents import Document

T_co = TypeVar("T_co", covariant=True)


class ChannelReader(Generic[T_co]):
    """Reads one channel of a command. `fallbacks` read its outcomes on other channels."""

    is_stream = False
    _error_if_killed = ContractError

    def __init__(
        self,
        name: str,
        *outcomes: Outcome[T_co],
        channel: ChannelName = "stdout",
        file: OutputFile | None = None,
        prose: bool = False,
        keys: Collection[str] = (),
        fallbacks: Sequence[Document[T_co]] = (),
    ) -> None:
        self.name = name
        self.outcomes = Outcomes(outcomes, keys)
        self.channel: ChannelName = channel
        self.file = file
        self.prose = prose
        self.fallbacks = fallbacks

    def parse(self, run: Run) -> Any:
        raise NotImplementedError

    def in_order(self, run: Run) -> Sequence[Any]:
        """Each value and line of prose that the channel holds."""
        raise NotImplementedError

    def start(self, run: Run) -> Any:
        """Begin to read a stream."""
        raise NotImplementedError

    def holds_result(self, content: Content) -> bool:
        """Whether a whole document or a final record has come, so that no more can."""
        raise NotImplementedError

    def awaits(self, run: Run, open_pipes: Collection[ChannelName]) -> bool:
        """Whether its result may yet come, from a child of a program that has exited."""
        readers = [
            self,
            *(r for r in self.fallbacks if r.outcomes.allow(run.exit_code)),
        ]
        if not any(r.channel in ("file", *open_pipes) for r in readers):
            return False
        return not any(r.holds_result(r.content(run) or "") for r in readers)

    def content(self, run: Run) -> Content | None:
        """What its channel holds, or None for a file that is missing.

        A file on the disk may be an earlier run's. Only a run that succeeded, and that
        must then have written the file, shows otherwise.
        """
        content, code = run.content(self.channel, self.file), run.exit_code
        if self.channel != "file" or run.folder is None or content is None:
            return content
        possible = {o.prints for o in self.outcomes.every if o.allows(code)}
        if possible <= {"empty"} and code:
            return None
        if code or "empty" in possible:
            raise ContractError(
                "it may be an earlier run's: use run, or remove the file before the "
                "run and pass its text in files="
            )
        return content

    def fallback(self, run: Run, is_needed: bool) -> Document[T_co] | None:
        """The reader of another channel that has the run's outcome.

        `is_needed` says that the run is an error otherwise. Then a channel is also chosen
        if it explains that error best.
        """
        code = run.exit_code
        for other in self.fallbacks:
            is_allowed = other.outcomes.allow(code)
            if not run.has(other.channel):
                if is_allowed and code is not None and other.channel == "stderr":
                    return other  # It raises the error that asks for stderr.
            elif is_allowed or is_needed:
                content = other.content(run)
                if content and holds_json(content, other.outcomes.may_print):
                    return other
        if is_needed and not self.outcomes.allow(code):
            return next((o for o in self.fallbacks if o.outcomes.allow(code)), None)
        return None

    def nothing(self, expected: str, is_missing: bool) -> ContractError:
        """The error for a channel that holds nothing."""
        if self.channel != "file":
            return unexpected(expected, "no output")
        if is_missing:
            return unexpected(expected, "no file from this run", "missing-file")
        return unexpected(expected, "an empty file")

    def refusal(self, error: Exception, run: Run) -> ContractError:
        """The error to raise for a run. That the program was killed explains all else."""
        code = run.exit_code
        refusal = error if isinstance(error, ContractError) else TooDeep()
        readers = (self, *self.fallbacks)
        if (
            code
            and was_killed(code)
            and not any(r.outcomes.allow(code) for r in readers)
        ):
            refusal = killed(code, self._error_if_killed)
        elif refusal.channel is None and refusal.kind != "killed":
            refusal.channel = self.channel
            if self.file:
                name = run.file_name or self.file.name_in(run.args or ())
                refusal.file = name or str(self.file)
        refusal.command, refusal.exit_code = self.name, code
        refusal.printed = {"stdout": run.stdout, "stderr": run.stderr}
        return refusal
