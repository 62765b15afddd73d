"""Erasing deletes: from the ledger, its caches, the fronts' documents and the database's free pages."""

from askback.ledger.erasing.passages import Spans
from askback.ledger.erasing.plan import Plan
from askback.ledger.forgetting import Selection, Unlink
from askback.ledger.records import Records
from askback.values import Erasure

__all__ = ["erase"]


def erase(
    records: Records, selection: Selection, sentences: Spans, unlink: Unlink | None = None, *, dry_run: bool = False
) -> Erasure:
    selection.require_something("erase")
    with records.lock:
        if dry_run:
            records.refresh()
            return Plan(records, selection, sentences).report()
        links = []
        if unlink and not selection.names_facts:
            with records.writing() as draft:
                links = unlink(draft, records, selection.has_origin)
        with records.locked():
            plan = Plan(records, selection, sentences, links)
            report = plan.report()
            if plan.deletion:
                records.ledger.erase(plan.deletion)
        if plan.deletion:
            records.refresh()
            records.save_checkpoint()
    # Also where nothing matched, which finishes an earlier erasure that something got in the way of.
    report.remarks[:0] = records.ledger.scrub()
    return report
