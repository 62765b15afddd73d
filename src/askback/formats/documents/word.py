"""A Word file as blocks, by way of HTML. It has no fixed lines or pages, so its paragraphs are counted."""

import io

from askback.formats.documents import html
from askback.formats.documents.blocks import Block

_STYLES = "p[style-name='Title'] => h1:fresh\np[style-name='Quote'] => blockquote > p:fresh"


def read(data: bytes) -> list[Block]:
    import mammoth

    no_images = mammoth.images.img_element(lambda image: {})
    converted = mammoth.convert_to_html(io.BytesIO(data), style_map=_STYLES, convert_image=no_images)
    return [
        block._replace(line=number, rows=tuple((number, cells) for _, cells in block.rows))
        for number, block in enumerate(html.read(converted.value), 1)
    ]
