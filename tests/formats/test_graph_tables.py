"""The files of other graph tools."""

import json

import pytest

WD = "http://www.wikidata.org/entity/"
GRAPHS = {
    "Neo4j": {
        "people.csv": "id:ID(Person),name,born:int,:LABEL\n1,Ada,1970,Person;Tutor\n2,Bo,1981,Person\n",
        "films.csv": "id:ID(Film),title\n1,Dusk\n2,Dawn\n",
        "ties.csv": ":START_ID(Person),:END_ID(Person),:TYPE\n1,2,mentors\n",
    },
    "Neptune": {
        "v.csv": "~id,~label,name:String,born:Int\nv1,person,Ada,1970\nv2,person,Bo,1981\n",
        "e.csv": "~id,~from,~to,~label\ne1,v1,v2,mentors\n",
    },
    "Gephi": {
        "nodes.csv": "Id,Label,born\n1,Ada,1970\n2,Bo,1981\n",
        "edges.csv": "Source,Target,Type,Id,Label,Weight\n1,2,Directed,0,mentors,1\n",
    },
    "KGTK": {
        "all.tsv": "id\tnode1\tlabel\tnode2\ne0\tn1\tlabel\t'Adda'@fi\ne1\tn1\tlabel\t'Ada'@en\ne2\tn2\tlabel\t\"Bo\"\n"
        "e3\tn1\tmentors\tn2\ne4\tn1\tborn\t1970\n"
    },
    "numbered": {
        "all.csv": "head_id,head_label,relation_id,relation_label,tail_id,tail_label\n0,Ada,0,mentors,1,Bo\n"
        "0,Ada,1,born,1970,1970\n"
    },
    "Wikidata": {
        "query.csv": f"who,whoLabel,mentors,mentorsLabel,born\n{WD}Q1,Ada,{WD}Q2,Bo,1970\n{WD}Q1,Ada,{WD}Q2,Bo,1970\n"
    },
    "SPARQL": {
        "query.tsv": f'?who\t?whoLabel\t?mentors\t?mentorsLabel\t?born\n<{WD}Q1>\t"Ada"@en\t<{WD}Q2>\t"Bo"@en\t1970\n'
    },
    "node-link": {
        "graph.json": json.dumps(
            {
                "nodes": [{"id": 1, "name": "Ada", "born": 1970}, {"id": 2, "name": "Bo"}],
                "links": [{"source": 1, "target": 2, "label": "mentors"}],
            }
        )
    },
}


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("files", GRAPHS.values(), ids=GRAPHS)
def test_nodes_and_edges_join_up_under_their_names(kb, file, files, order):
    for name, content in list(files.items())[::order]:
        kb.load(file(name, content))
    assert len(kb.facts(("Ada", "mentors", "Bo"))) == len(kb.facts((None, "mentors", None))) == 1
    assert len(kb.facts(("Ada", "born", "1970"))) == 1


def test_an_undirected_edge_runs_both_ways_and_is_named_after_its_file(loaded):
    facts = loaded("borders.csv", "Source,Target,Type\nPeru,Chile,Undirected\n")
    assert facts == {("Peru", "borders", "Chile"), ("Chile", "borders", "Peru")}


@pytest.mark.parametrize("top", ["id:ID;name;people\nc1", "city;cityLabel;people\nhttp://example.org/c1"])
def test_a_point_is_in_doubt_in_a_tool_s_file_with_semicolons(kb, file, top):
    [table] = kb.load(file("cities.csv", f"{top};Cork;210.000\n")).tables
    assert "can be read in two ways" in table.remarks[0]
