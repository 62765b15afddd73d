"""GraphML, for drawing a graph in Gephi, yEd, Cytoscape or NetworkX. It is written, not read."""

import re
from collections.abc import Mapping, Sequence
from html import escape
from typing import IO

from askback.values import Triple

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_WHITE_SPACE = {code: f"&#{code};" for code in b"\t\n\r"}  # a parser would turn these into spaces
_OPENING = """<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
  <key id="name" for="node" attr.name="label" attr.type="string"/>
  <key id="wording" for="edge" attr.name="label" attr.type="string"/>
  <key id="relation" for="edge" attr.name="relation" attr.type="string"/>
  <graph edgedefault="directed">
"""


def write(stream: IO[str], facts: Sequence[Triple], name_of: Mapping[str, str]) -> None:
    stream.write(_OPENING)
    for key in dict.fromkeys(key for subject, _, value in facts for key in (subject, value)):
        stream.write(f'    <node id="{_xml(key)}"><data key="name">{_xml(name_of.get(key, key))}</data></node>\n')
    for subject, relation, value in facts:
        stream.write(
            f'    <edge source="{_xml(subject)}" target="{_xml(value)}"><data key="relation">{_xml(relation)}</data>'
            f'<data key="wording">{_xml(name_of.get(relation, relation))}</data></edge>\n'
        )
    stream.write("  </graph>\n</graphml>\n")


def _xml(text: str) -> str:
    """XML cannot hold most control characters in any form, so they are spelt out, as in \\x01."""
    spelt = _NOT_IN_XML.sub(lambda match: ascii(match[0])[1:-1], text)
    return escape(spelt).translate(_WHITE_SPACE)
