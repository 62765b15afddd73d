from askback.ledger.sql import tables


def stored_bytes(place, postgresql=None):
    """All that the database's files hold of a base, in lower case."""
    if not postgresql:
        return b"".join(path.read_bytes() for path in place.parent.glob(f"{place.name}*")).lower()
    import psycopg

    files = """
        SELECT pg_relation_filepath(oid) FROM pg_class
        WHERE relname = ANY(%(names)s) OR oid IN (SELECT reltoastrelid FROM pg_class WHERE relname = ANY(%(names)s))
    """
    with psycopg.connect(place, autocommit=True) as connection:
        connection.execute("CHECKPOINT")
        paths = connection.execute(files, {"names": list(tables.metadata.tables)}).fetchall()
    return b"".join((postgresql.folder / "data" / path).read_bytes() for (path,) in paths).lower()
