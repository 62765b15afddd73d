from askback import demo


def test_each_suggested_question_is_answered_from_its_own_file():
    with demo.team() as kb:
        talk = kb.conversation()
        answers = [talk.say(line).answer for line in demo.TEAM_SCRIPT]
    assert [answer.status for answer in answers] == ["known", "known", "quoted", "known"]
    for answer, file in zip(answers, ["staff.csv", "customers.csv", "handbook.md", "faq.csv"], strict=True):
        assert answer.evidence[0].source.endswith(file)
