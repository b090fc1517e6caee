"""A job: what is done to each input of a run. It is sent to the workers, so it must pickle."""

import time
from abc import ABC, abstractmethod

from ilp_tactics.engine import prolog
from ilp_tactics.errors import IlpTacticsError, OutOfTimeError, SetupError
from ilp_tactics.files.inputs import Item, get_item_name
from ilp_tactics.formats.sources import Source
from ilp_tactics.parallel.results import Result
from ilp_tactics.search.outcomes import Status


class Job(ABC):
    def prepare(self) -> None:  # noqa: B027
        """Initialize once in each process, outside any problem's time."""

    def describe_settings(self) -> str:
        """Return the settings that results depend on. A run resumes only if they are equal."""
        return repr(self)

    def list_dependencies(self, source: Source) -> list[str]:
        """Return the other files that the result for `source` depends on, besides its includes."""
        return []

    @abstractmethod
    def run(self, item: Item) -> Result: ...

    def make_unfinished_result(
        self, item: Item, status: Status, message: str | None = None
    ) -> Result:
        """Return the result for an `item` on which `run` did not return."""
        return Result(get_item_name(item), status, message=message)

    def make_lost_result(self, item: Item, cause: str, status: Status = Status.ERROR) -> Result:
        """Return the result for an `item` whose worker died or was killed."""
        result = self.make_unfinished_result(item, status, f"{get_item_name(item)}: {cause}")
        result.worker_lost = status is Status.ERROR
        return result

    def run_guarded(self, item: Item) -> Result:
        """Call and time `run`. An exception other than `SetupError` becomes the result."""
        # Threads share one engine, so each waits here, before its time limit starts.
        with prolog.exclusive:
            started = time.perf_counter()
            try:
                result = self.run(item)
            except SetupError:
                raise
            except OutOfTimeError:
                result = self.make_unfinished_result(item, Status.OUT_OF_BUDGET)
            except IlpTacticsError as error:
                result = self.make_unfinished_result(item, Status.ERROR, str(error))
            except Exception as error:
                cause = "out of memory" if isinstance(error, MemoryError) else f"fault: {error!r}"
                message = f"{get_item_name(item)}: {cause}"
                result = self.make_unfinished_result(item, Status.ERROR, message)
        result.seconds = round(time.perf_counter() - started, 6)
        return result
