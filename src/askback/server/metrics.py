"""What Prometheus scrapes. These counts are this process's own, as Prometheus expects."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Counter("askback_requests", "HTTP requests.", ["operation", "status"], registry=registry)
        self.seconds = Histogram("askback_request_seconds", "Time to reply.", ["operation"], registry=registry)
        self.answers = Counter("askback_answers", "Questions, by their answer's status.", ["status"], registry=registry)
        self.workers = Gauge("askback_workers", "Processes that are answering questions.", registry=registry)
        self.stored = Gauge("askback_stored", "What the knowledge base holds.", ["what"], registry=registry)
