import gzip

import pytest

from askback import AskbackError, formats

FACTS = {("Ada", "was born in", "Łódź"), ("Bo", "works at", "Volta")}
ROWS = "Ada,was born in,Łódź\nBo,works at,Volta\n"
CLEAN = "subject,relation,object\n" + ROWS

SAVED_AS = {
    "clean": CLEAN,
    "no header": ROWS,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "pipes, no header": ROWS.replace(",", "|"),
    "byte-order mark": "\ufeff" + CLEAN,
    "Windows": CLEAN.replace("\n", "\r\n"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.strip(),
    "padded": CLEAN.replace(",", " , "),
    "titles": "Our team\nExported,2024-05-01\n" + CLEAN,
    "a title over no header": "Our team,,\n,,\n" + ROWS,
    "a separator hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "empty rows": CLEAN.replace("\n", "\n\n,,\n"),
    "empty columns": "".join(f",{row},,\n" for row in ROWS.splitlines()),
    "index": ",subject,relation,object\n0,Ada,was born in,Łódź\n1,Bo,works at,Volta\n",
    "index, no names": ",0,1,2\n0,Ada,was born in,Łódź\n1,Bo,works at,Volta\n",
    "index, no header": "1,Ada,was born in,Łódź\n2,Bo,works at,Volta\n",
    "from R": '"head","relation","tail"\n"1","Ada","was born in","Łódź"\n"2","Bo","works at","Volta"\n',
    "reordered": "From,To,Relationship Type\nAda,Łódź,was born in\nBo,Volta,works at\n",
    "Neo4j": ":START_ID,:END_ID,:TYPE\nAda,Łódź,was born in\nBo,Volta,works at\n",
    "a citation": "source,subject,predicate,object\nwiki,Ada,was born in,Łódź\n,Bo,works at,Volta\n",
    "own headings": "person,relation,thing\n" + ROWS,
    "ids": "head_id,relation_id,tail_id\n" + ROWS,
    "placeholders": "Column1,Column2,Column3\n" + ROWS,
    "dated": "source,relation,target,from,to\n" + ROWS.replace("\n", ",2020,\n"),
    "a comment": "# by Ada, in May\n" + ROWS,
    "attributes": "name,attribute,value\n" + ROWS,
    "joined files": CLEAN + CLEAN,
    "gzipped": gzip.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("content", SAVED_AS.values(), ids=SAVED_AS)
def test_triples_are_the_same_however_they_were_saved(loaded, content):
    assert loaded("team.csv", content) == FACTS


@pytest.mark.parametrize("name", ["train.txt", "train", "train.xls"])
@pytest.mark.parametrize("separator", "\t,|")
def test_a_table_is_known_under_any_name(loaded, name, separator):
    assert loaded(name, ROWS.replace(",", separator)) == FACTS


def test_every_value_is_text(loaded):
    facts = {("Namibia", "code", "NA"), ("Tom", "eats", "nan"), ("007", "is", "null"), ("7", "is", "1.0")}
    assert loaded("a.csv", "\n".join(map(",".join, sorted(facts)))) == facts


@pytest.mark.parametrize(
    ("content", "objects"),
    [
        ('a\tis\t"Big\nb\tis\t12" disc\nc\tis\t"Heroes"\n', {'"Big', '12" disc', '"Heroes"'}),
        ('a\tis\t"Heroes"\nb\tis\tLow\n', {'"Heroes"', "Low"}),
        ('a\tis\t"12"" disc"\nb\tis\t"two\nlines"\nc\tis\t"x, y"\n', {'12" disc', "two\nlines", "x, y"}),
        ('"a"\t"is"\t"Low"\n', {"Low"}),
    ],
)
def test_quotes_in_tsv_belong_to_the_name_unless_a_spreadsheet_wrote_them(loaded, content, objects):
    assert {fact.object for fact in loaded("a.tsv", content)} == objects


@pytest.mark.parametrize(
    "content",
    [
        "a,r,b\n",
        "a,r,b\nc,s,d\n",
        "Ada,age,31\nBo,city,Cork\n",
        "ada,knows,bo\ncy,likes,di\n",
        "Ada,Employer,Volta\nBo,Employer,Orbit\n",
        "city,is a,place\ndog,is a,mammal\n",
        "Q1,P27,Q2\nQ3,P19,Q4\n",
        "10,1,20\n30,2,40\n",
    ],
)
def test_a_first_fact_is_not_taken_for_a_header(loaded, content):
    assert loaded("a.csv", content) == {tuple(row.split(",")) for row in content.splitlines()}


@pytest.mark.parametrize(
    "content",
    [
        "name,city,employer\nAda,Cork,Volta\nBo,Cork,Orbit\n",
        "name,city,employer\nada,cork,volta\n",
        "Name,Status,Team\nAda,married,sales\nBo,divorced,legal\n",
        "person,born in,works at\nAda,Cork,Volta\n",
        "Planet,Moons,Colour\nMars,2,red\nVenus,0,white\n",
        "species,habitat,diet\nOtter,River,Fish\nLynx,Forest,Hare\n",
        "country,2020,2021\nPeru,3,4\n",
        "Drug,Side effect,Dose\nAspirin,Nausea,5\nZinc,Rash,3\n",
        "host,rack,zone,kernel\nweb1,a,eu,linux\n",
        "country,capital\nPeru,Lima\n",
        "employee,from,to,type\nAda,May,June,leave\n",
        ",city,employer\nAda,Cork,Volta\n",
    ],
)
def test_a_wide_table_is_not_taken_for_triples(loaded, content):
    header, *rows = (row.split(",") for row in content.splitlines())
    assert loaded("a.csv", content) == {
        (row[0], *said) for row in rows for said in list(zip(header, row, strict=True))[1:]
    }


def test_where_it_could_be_either_the_message_says_what_to_pass(kb, file, loaded):
    content = "Fruit,Colour,Taste\nApple,Red,Sweet\n"
    with pytest.raises(AskbackError, match=r"line 1.*--columns 1,2,3"):
        kb.load(file("a.csv", content))
    assert loaded("a.csv", content, columns="Fruit") == {("Apple", "Colour", "Red"), ("Apple", "Taste", "Sweet")}


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        ("x,y,z,note\nBo,Ada,knows,old\n", "y,z,x"),
        ("x,y,z\nBo,Ada,knows\n", ["Y", "Z", "X"]),
        ("Bo,Ada,knows,0.9\n", "2,3,1"),
        ("Ada,Bo,knows\n", "subject,object,relation"),
    ],
)
def test_columns_can_be_named(loaded, content, columns):
    assert loaded("a.csv", content, columns=columns) == {("Ada", "knows", "Bo")}


def test_a_wide_row_is_about_its_name_and_an_empty_cell_says_nothing(loaded):
    assert loaded("a.csv", ",city,name,phone\n0,Cork,Ada,\n1,,Bo,007\n") == {
        ("Ada", "city", "Cork"),
        ("Bo", "phone", "007"),
    }


def test_namesakes_with_different_ids_stay_apart_however_far_apart_they_are(kb, file):
    others = "".join(f"{number},Person {number},Oslo\n" for number in range(2, 2500))
    kb.load(file("a.csv", f"id,name,city\n1,Ada,Cork\n{others}2500,Ada,Lima\n"))
    assert kb.facts((None, "city", "Cork")) == [("Ada (1)", "city", "Cork")]
    assert kb.facts((None, "city", "Lima")) == [("Ada (2500)", "city", "Lima")]


@pytest.mark.parametrize(
    "content",
    [
        "Last name,First name,city\nKing,Ada,Cork\n",
        "id,title,city\n1,Ada King,Cork\n",
        "city,Full Name\nCork,Ada King\n",
    ],
)
def test_a_row_goes_by_its_whole_name(loaded, content):
    assert ("Ada King", "city", "Cork") in loaded("a.csv", content)


def test_a_real_key_stays_the_key_and_is_found_by_its_name(kb, file):
    kb.load(file("a.csv", "id,name,manager\nE1,Ada,E2\nE2,Bo,\n"))
    assert kb.facts(("Ada", None, None)) == [("E1", "manager", "E2")]


def test_a_total_is_left_out_and_reported(kb, file):
    report = kb.load(file("a.csv", "name,sales\nAda,1\nBo,2\nTotal,3\n"))
    assert (report.added, [rejection.line for rejection in report.rejected]) == (2, [4])


@pytest.mark.parametrize(
    "content",
    [
        "question,answer\nWhen do you open?,At nine.\n",
        "When do you open?,At nine.\n",
        "Topic;Our answer;Customer question\nHours;At nine.;When do you open?\n",
        "Frage,Antwort\nWhen do you open?,At nine.\n",
    ],
)
def test_a_faq_gives_pairs(file, content):
    assert formats.read(file("faq.csv", content))[0].pairs[0][:2] == ("When do you open?", ("At nine.",))


@pytest.mark.parametrize(
    "content",
    [
        'Q1\t\t\nQ2\tAda\tsaid "hi\nQ3\tBo\t\n',
        'Our names\n\ndescription,label,id\n,,Q1\n"said ""hi",Ada,Q2\n,Bo,Q3\n',
        'Our names,,\n,,\nQ1,,\nQ2,Ada,"said ""hi"\nQ3,Bo\n',
    ],
)
def test_names_files(file, content):
    assert formats.read_names(file("names.txt", content)) == [
        ("Q1", "", ""),
        ("Q2", "Ada", 'said "hi'),
        ("Q3", "Bo", ""),
    ]


def test_names_find_keys(kb, file):
    kb.load(file("a.tsv", "Q1\tP1\tQ2\n"), names=file("n.csv", "key,name,aliases\nQ1,United Kingdom,UK; Britain\n"))
    assert kb.facts(("Britain", None, None)) == [("Q1", "P1", "Q2")]


def test_triples_under_unknown_headings_are_not_taken_for_a_wide_table(kb, file):
    with pytest.raises(AskbackError, match="--columns"):
        kb.load(file("a.csv", "person,action,thing\nAda,likes,tea\nAda,works at,Volta\n"))


def test_a_names_file_is_not_taken_for_facts(kb, file):
    with pytest.raises(AskbackError, match="not clear"):
        kb.load(file("a.tsv", "".join(f"Q{number}\tPerson {number}\ta person\n" for number in range(30))))


def test_rows_that_share_a_name_are_not_fused_unasked(kb, tmp_path):
    path = tmp_path / "sales.csv"
    path.write_text("date,customer,amount,status\n2024-01-01,Ada,5,paid\n2024-01-01,Bo,7,due\n")
    kb.load(path)
    assert [fact.subject for fact in kb.facts((None, "date", "2024-01-01"))] == ["sale 1", "sale 2"]
    kb.forget(source=path)
    kb.load(path, columns="customer")
    assert kb.facts(("Bo", "amount", None)) == [("Bo", "amount", "7")]


def test_a_product_goes_by_its_name_and_by_its_code(kb, tmp_path):
    path = tmp_path / "stock.csv"
    path.write_text("SKU,Product,Price,Colour\nA-1,Trail Pack,49,green\n")
    kb.load(path)
    assert kb.facts(("Trail Pack", "price", None)) == [("A-1", "Price", "49")]


def test_a_spacer_column_in_a_wide_table_is_passed_over(kb, tmp_path):
    path = tmp_path / "people.csv"
    path.write_text("name,,city,employer\nAda,,Cork,Volta\nBo,,Oslo,Orbit\n")
    assert kb.load(path).added == 4
    assert kb.facts(("Ada", "city", None)) == [("Ada", "city", "Cork")]
