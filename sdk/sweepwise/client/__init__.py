"""The blocking and asyncio clients, and what they share."""
