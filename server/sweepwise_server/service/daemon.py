"""The life of `sweepwise serve`: listen, warm up, serve, drain."""

import asyncio
import contextlib
import os
import signal
import time

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from sweepwise import __version__
from sweepwise_server import warmup
from sweepwise_server.service import backend
from sweepwise_server.service.listener import create_server, warm_up
from sweepwise_server.service.logs import log
from sweepwise_server.service.methods import SERVICE_NAME, SolverService
from sweepwise_server.service.metrics import serve_metrics
from sweepwise_server.service.settings import Settings

_LAST_WRITES_SECONDS = 0.5


class Daemon:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._service = SolverService(settings)
        self._health = health.aio.HealthServicer()
        self._signals: asyncio.Queue[None] = asyncio.Queue()

    async def run(self) -> None:
        for number in (signal.SIGTERM, signal.SIGINT):
            with contextlib.suppress(NotImplementedError):  # On Windows, Ctrl-C cancels this task instead.
                asyncio.get_running_loop().add_signal_handler(number, self._signals.put_nowait, None)
        server = await self._listen()
        warming, signalled = asyncio.create_task(self._warm_up()), asyncio.create_task(self._signals.get())
        try:
            await asyncio.wait([warming, signalled], return_when=asyncio.FIRST_COMPLETED)
            if warming.done():
                warming.result()
                await signalled
        finally:
            warming.cancel()
            await self._drain(server)
            backend.close()
            log("stopped")

    async def _listen(self) -> grpc.aio.Server:
        settings = self._settings
        server, address = create_server(settings, self._service)
        await self._report(health_pb2.HealthCheckResponse.NOT_SERVING)
        health_pb2_grpc.add_HealthServicer_to_server(self._health, server)
        reflection.enable_server_reflection(
            [SERVICE_NAME, health.SERVICE_NAME, reflection.SERVICE_NAME], server
        )
        metrics = serve_metrics(settings.metrics, self._service) if settings.metrics else None
        await server.start()
        log(
            "listening",
            address=str(address),
            metrics=metrics and str(metrics),
            tls=bool(settings.tls),
            tokens=len(settings.tokens),
            workers=settings.workers,
            version=__version__,
            pid=os.getpid(),
        )
        return server

    async def _report(self, status: int) -> None:
        for name in (health.OVERALL_HEALTH, SERVICE_NAME):
            await self._health.set(name, status)

    async def _warm_up(self) -> None:
        started = time.monotonic()
        if not warmup.is_compiled(everything=True):
            log("compiling", note="only the first start on this machine waits for this")
        await warm_up(everything=False)
        self._service.gate.can_answer.set()
        await warm_up(everything=True)
        self._service.is_warm = True
        await self._report(health_pb2.HealthCheckResponse.SERVING)
        log("ready", seconds=round(time.monotonic() - started, 2))

    async def _drain(self, server: grpc.aio.Server) -> None:
        """Refuses new calls, and lets open ones finish until the time is up or a second signal comes."""
        gate, seconds = self._service.gate, self._settings.drain_seconds
        log("draining", open_calls=gate.open_calls)
        gate.draining.set_result(None)
        gate.can_answer.set()
        await self._health.enter_graceful_shutdown()
        stopping = asyncio.create_task(server.stop(seconds + _LAST_WRITES_SECONDS))
        deadline = time.monotonic() + seconds
        while gate.open_calls and self._signals.empty() and time.monotonic() < deadline:
            await asyncio.sleep(0.02)
        await asyncio.gather(stopping, server.stop(_LAST_WRITES_SECONDS))


def run_daemon(settings: Settings) -> None:
    async def run() -> None:
        await Daemon(settings).run()

    asyncio.run(run())
