"""From text to clauses, in five steps.

`tokens` and `names` cut text into sentences of words. `syntax` has spaCy tag and link them, and `repairs` mends its
usual faults. `prose` and `questions` find each clause's frame: its subject, verbs and other phrases, in a statement's
order. `clauses` turns a frame into clauses.
"""
