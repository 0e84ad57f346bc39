"""The Sweepwise daemon: the engine, the strategies and the gRPC service."""
