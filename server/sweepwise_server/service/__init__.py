"""The gRPC service: who gets in, what runs when, and how answers travel. It knows nothing of counting."""
