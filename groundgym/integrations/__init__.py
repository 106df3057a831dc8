"""A thin adapter for each outside trainer or harness. Each module needs only its own tool."""
