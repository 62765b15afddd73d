"""Asks the team demo twenty questions, model-written from its files alone. Three have no answer there."""

from collections import Counter

from askback import demo
from benchmarks.common import print_table

# Each question, and the texts that a right answer has.
QUESTIONS = {
    "what's Yusuf's email?": ["yusuf@kestrel.example"],
    "Who does Aino Rautio report to?": ["Tobias"],
    "Which people work in the Tampere office?": ["Eero", "Aino", "Sanna"],
    "How many staff are in Sales?": ["4"],
    "When did Callum start?": ["2022"],
    "Who looks after the Nordkyl account?": ["Sanna"],
    "What is the most expensive product?": ["Perch Outdoor"],
    "Which sensors cost less than €50?": ["Frost Tag", "Damp Tag"],
    "Which orders are still open?": ["5012", "5013"],
    "How many desks does Ghent have?": ["22"],
    "Which country is Lotte Maes's office in?": ["Belgium"],
    "Can I carry unused holiday into next year?": ["five"],
    "What's the most I can spend on a hotel?": ["140"],
    "When do I need a doctor's note?": ["eighth"],
    "how quickly must a lost laptop be reported": ["one hour"],
    "Are dogs allowed at work?": ["Ghent and Tampere"],
    "Where can I see my payslips?": ["payroll portal"],
    "What is Maren Okafor's salary?": [],
    "What is the staff Wi-Fi password?": [],
    "Does the company pay for a gym membership?": [],
}


def main() -> None:
    rows = []
    with demo.team() as kb:
        for question, wanted in QUESTIONS.items():
            answer = kb.ask(question)
            said = " ".join(map(str, [*answer.values, *(cell for row in answer.rows for cell in row)]))
            is_right = bool(wanted) and all(text in said for text in wanted)
            verdict = "right" if is_right or (not wanted and answer.status == "unknown") else "wrong"
            rows.append(
                [
                    question,
                    answer.status,
                    "no answer" if wanted and answer.status == "unknown" else verdict,
                    repr(answer.text[:90]),
                ]
            )
    print_table(["Question", "Status", "Verdict", "Answer"], rows)
    print_table(
        ["Status", "Verdict", "Questions"], ([*key, n] for key, n in Counter((r[1], r[2]) for r in rows).items())
    )


if __name__ == "__main__":
    main()
