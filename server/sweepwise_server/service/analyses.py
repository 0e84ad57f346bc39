"""Carries an analysis from its worker to the client, singly or along a game's stream."""

import asyncio
import threading
from collections.abc import Awaitable, Callable

import grpc

from sweepwise.analysis import Advice, AnalysisOptions, Deductions, ProbabilityMap, Update
from sweepwise.errors import Cancelled
from sweepwise.position import Position
from sweepwise.v1.solver_pb2 import AnalyzeGameRequest, AnalyzeGameResponse
from sweepwise.wire.analyses import serialize_updates
from sweepwise_server.engine.control import Control
from sweepwise_server.service import backend
from sweepwise_server.service.admission import Admission, parse
from sweepwise_server.service.gate import Context, failure_of, shutting_down
from sweepwise_server.service.scheduler import Job, Scheduler


class RunningAnalysis:
    """The worker never waits for the client: it overwrites the unsent update of the same kind."""

    def __init__(
        self, scheduler: Scheduler, client: str, position: Position, options: AnalysisOptions
    ) -> None:
        self._scheduler = scheduler
        self._position = position
        self._options = options
        self._loop = asyncio.get_running_loop()
        self._lock = threading.Lock()
        self._unsent: dict[type[Update], Update] = {}
        self._job = Job(client, self._work, asyncio.Event())
        scheduler.check_room(client)
        scheduler.submit(
            self._job, scheduler.quick if backend.is_built_in(options.strategy) else scheduler.slow
        )

    def _work(self, control: Control) -> bytes:
        must_guess = False
        for update in backend.analyze(self._position, self._options, control):
            if isinstance(update, Advice) and update.final:
                return self._take(update)
            with self._lock:
                self._unsent[type(update)] = update
            if isinstance(update, Deductions):
                must_guess = self._options.advise and not update.safe
            # Updates that follow each other within microseconds are left to travel together.
            if self._job.is_slow or (must_guess and isinstance(update, ProbabilityMap | Advice)):
                self._loop.call_soon_threadsafe(self._job.changed.set)
        raise RuntimeError("the analysis ended without a final advice")

    def _take(self, *final: Advice) -> bytes:
        with self._lock:
            unsent, self._unsent = self._unsent, {}
        if final:
            unsent[Advice] = final[0]
        return serialize_updates(unsent.values(), self._position.width) if unsent else b""

    async def stream(self, send: Callable[[bytes], Awaitable[None]]) -> bytes:
        """Sends the updates as they come, but returns the last message."""
        job = self._job
        try:
            while not job.is_done:
                await job.changed.wait()
                job.changed.clear()
                if not job.is_done and (message := self._take()):
                    await send(message)
            return job.result()
        finally:
            self.cancel()

    def cancel(self, reason: Cancelled | None = None) -> None:
        self._scheduler.cancel(self._job, reason)


def solve(position: Position, options: AnalysisOptions, control: Control) -> bytes:
    last = {type(update): update for update in backend.analyze(position, options, control)}
    return serialize_updates(last.values(), position.width)


class GameStream:
    """The next request is read only once the one before last is answered, so nothing piles up."""

    def __init__(self, scheduler: Scheduler, admission: Admission, context: Context, client: str) -> None:
        self._scheduler = scheduler
        self._admission = admission
        self._context = context
        self._client = client
        self._analysis: RunningAnalysis | None = None
        self._answering: asyncio.Task[None] | None = None

    async def serve(self, draining: asyncio.Future[None]) -> None:
        reading = asyncio.create_task(self._read_requests())
        try:
            await asyncio.wait([reading, draining], return_when=asyncio.FIRST_COMPLETED)
            is_over = reading.done()
            if is_over:
                reading.result()
            reading.cancel()
            if self._answering:
                await self._answering
            if not is_over:
                raise shutting_down()
        finally:
            _abandon(reading)
            if self._answering:
                _abandon(self._answering)
            if self._analysis:
                self._analysis.cancel()

    async def _read_requests(self) -> None:
        while isinstance(data := await self._context.read(), bytes):
            request = parse(AnalyzeGameRequest, data)
            if self._answering and not self._answering.done():
                if self._analysis:
                    self._analysis.cancel(Cancelled("a newer request replaced this one"))
                await asyncio.shield(self._answering)
            if request.HasField("position"):
                self._begin(request)

    def _begin(self, request: AnalyzeGameRequest) -> None:
        outcome: RunningAnalysis | Exception
        try:
            position, options = (
                self._admission.position(request.position),
                self._admission.options(request.options),
            )
            outcome = self._analysis = RunningAnalysis(self._scheduler, self._client, position, options)
        except Exception as error:
            outcome = error
        self._answering = asyncio.create_task(self._answer(request.id, outcome))

    async def _answer(self, request_id: int, analysis: RunningAnalysis | Exception) -> None:
        # Joining serialized messages merges their fields.
        label = AnalyzeGameResponse(id=request_id).SerializeToString()
        try:
            try:
                if isinstance(analysis, Exception):
                    raise analysis
                last = await analysis.stream(lambda message: self._context.write(label + message))
            except grpc.aio.BaseError:
                raise
            except Exception as error:
                last = AnalyzeGameResponse(failure=failure_of(error)).SerializeToString()
            await self._context.write(label + last)
        except grpc.aio.BaseError:
            return  # The client has gone, which the reading task finds too.


def _abandon(task: asyncio.Task[None]) -> None:
    if not task.cancel() and not task.cancelled():
        task.exception()  # Marks it as seen.
