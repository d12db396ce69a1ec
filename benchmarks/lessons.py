"""`python -m benchmarks.lessons`: tests each lesson's starter code and right answers on every seed."""

import argparse
import sys

from game.workshop.course_catalog import COURSES
from game.workshop.evaluation import Evaluation
from tools.lesson_answers import evaluate_answer, list_right_answers


def format_outcome(evaluation: Evaluation) -> str:
    """Return the verdict, with the metric's mean if the goal has a target."""
    verdict = "pass" if evaluation.is_passed() else "fail"
    values = evaluation.get_metric_values(evaluation.user_results)
    if evaluation.goal.target_mean is None or not values:
        return verdict
    return f"{verdict} {evaluation.metric.format_value(sum(values) / len(values))}"


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.lessons", description=__doc__)
    parser.add_argument("--answers", type=int, default=5, help="the number of right answers for each lesson")
    answer_count = parser.parse_args().answers
    has_wrong_verdict = False
    print("| Lesson | Starter code | Right answers |\n|---|---|---|")
    for course in COURSES:
        for lesson in course.lessons:
            starter = evaluate_answer(lesson, lesson.starter_code)
            answers = [
                evaluate_answer(lesson, code) for code in list_right_answers(course, lesson)[:answer_count]
            ]
            outcomes = ", ".join(map(format_outcome, answers))
            print(f"| {course.title} {lesson.id} | {format_outcome(starter)} | {outcomes} |", flush=True)
            if starter.is_passed() or not all(answer.is_passed() for answer in answers):
                has_wrong_verdict = True
    return 1 if has_wrong_verdict else 0


if __name__ == "__main__":
    sys.exit(main())
