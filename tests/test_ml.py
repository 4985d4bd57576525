import subprocess
import sys

from turnmill.ml import lockstep


def test_importing_it_does_not_import_torch():
    check = "import sys, turnmill.ml; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def test_lockstep_batches_the_questions_and_keeps_the_order():
    def doubled(numbers):
        answers = []
        for number in numbers:
            answers.append((yield number))
        return answers

    def answer(questions):
        rounds.append(questions)
        return [2 * each for each in questions.values()]

    rounds, ends = [], []
    results = lockstep(list(map(doubled, [[1, 2], [], [3]])), answer, lambda: ends.append(1))
    assert results == [[2, 4], [], [6]]
    assert rounds == [{0: 1, 2: 3}, {0: 2}]
    assert len(ends) == 3
