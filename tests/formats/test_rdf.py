import json

import pytest

from askback import AskbackError, formats

E = "http://example.org/"
PREFIXES = f"@prefix e: <{E}> .\n@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .\n"
VIENNA = {
    "a.ttl": PREFIXES + 'e:Q1 rdfs:label "Wien"@de, "Vienna"@en ; e:population 1900000 .',
    "a.nt": f"""<{E}Q1> <http://www.w3.org/2000/01/rdf-schema#label> "Wien"@de .
<{E}Q1> <http://www.w3.org/2000/01/rdf-schema#label> "Vienna"@en-GB .
<{E}Q1> <{E}population> "1900000"^^<http://www.w3.org/2001/XMLSchema#integer> .
""",
    "a.rdf": f"""<?xml version="1.0"?>
<!DOCTYPE rdf:RDF [<!ENTITY e "{E}">]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:e="{E}"
         xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#">
  <rdf:Description rdf:about="&e;Q1">
    <rdfs:label xml:lang="de">Wien</rdfs:label><rdfs:label xml:lang="en">Vienna</rdfs:label>
    <e:population>1900000</e:population>
  </rdf:Description>
</rdf:RDF>""",
}


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize("name", VIENNA)
def test_labels_name_one_entity_and_a_number_is_kept(kb, file, name, named):
    path = file(name if named else "download", VIENNA[name])
    kb.load(path)
    fact = (E + "Q1", E + "population", "1900000")
    assert kb.facts() == kb.facts(("Wien", None, None)) == kb.facts(("Vienna", "population", None)) == [fact]
    assert formats.read(path)[0].names[0] == (E + "Q1", "Vienna", "")


def test_blank_nodes_differ_between_files_and_not_between_loads(kb, file):
    content = PREFIXES + '_:a e:says "hi" . _:A e:says "hi" . [] e:says "hi" .'
    kb.load(file("one.ttl", content))
    kb.load(file("two.ttl", content))
    again = kb.load(file("one.ttl", content))
    assert (len(kb.facts()), again.added, again.retracted) == (6, 0, 0)


def test_a_thing_with_no_label_goes_by_the_end_of_its_iri(kb, file):
    kb.load(file("a.ttl", PREFIXES + "e:Ada_Lovelace e:bornIn e:London ."))
    assert kb.facts(("Ada Lovelace", None, None)) == [(E + "Ada_Lovelace", E + "bornIn", E + "London")]


RDF = 'xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:x="http://example.org/"'
TOWN = f'<x:Town {RDF} rdf:about="http://example.org/Malmo"><x:motto>Häng med</x:motto></x:Town>'
MOTTO = ("http://example.org/Malmo", "http://example.org/motto", "Häng med")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.rdf", f'<?xml version="1.0" encoding="ISO-8859-1"?><rdf:RDF {RDF}>{TOWN}</rdf:RDF>'.encode("latin-1")),
        ("a.rdf", TOWN),
        ("a", TOWN),
        ("a.json", json.dumps([{"@id": MOTTO[0], MOTTO[1]: [{"@value": MOTTO[2]}]}])),
        ("a.jsonld", json.dumps({"@context": {"@vocab": "http://example.org/"}, "@id": MOTTO[0], "motto": MOTTO[2]})),
    ],
    ids=["latin-1", "no rdf:RDF", "no ending", "expanded JSON-LD", "compact JSON-LD"],
)
def test_other_forms_of_rdf(loaded, name, content):
    assert MOTTO in loaded(name, content)


def test_a_context_on_the_web_is_not_fetched(kb, file):
    with pytest.raises(AskbackError, match="not fetched"):
        kb.load(file("a.json", '{"@context": "https://example.invalid/terms", "name": "Ada"}'))
    kb.load(file("b.json", '{"@context": "https://schema.org", "name": "Ada", "jobTitle": "Chef"}'))
    assert [fact.object for fact in kb.facts(("Ada", None, None))] == ["Chef"]


def test_long_literals_load_and_languages_keep_words_apart(loaded):
    comment = f'<urn:a> <http://www.w3.org/2000/01/rdf-schema#comment> "{"long " * 2100}" .'
    facts = loaded("a.nt", f'{comment}\n<urn:a> <urn:word> "Gift"@de .\n<urn:b> <urn:word> "gift"@en .\n')
    assert {fact.object for fact in facts} == {"Gift", "gift"}


def test_a_file_s_own_name_property_names_the_thing(kb, loaded):
    content = '@prefix : <http://example.org/> . :s1 :name "Blue Monday" ; :year 1983 .'
    assert loaded("songs.ttl", content) == {(E + "s1", E + "year", "1983")}
    assert kb.facts(("Blue Monday", "year", None)) == kb.facts()
