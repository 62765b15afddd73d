"""Link prediction over integers and arrays: paths, similar entities, embeddings, and the networks that fuse them.

A *query* is a source entity and a step (2r from subject to object, 2r + 1 back). Its answers are entities.
"""
