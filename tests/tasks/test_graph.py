from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from taskgaze.errors import InputError
from taskgaze.tasks.graph import Task, load_task
from taskgaze.tasks.states import list_stages


def ready(task, done):
    return [n for n, step in task.steps.items() if n not in done and {*step.needs} <= done]


def test_the_sandwich_has_the_papers_80_states_and_1872_orders():
    task = load_task("sandwich")

    def orders(done):
        return sum(orders(done | {name}) for name in ready(task, done)) or 1

    assert (len(task.steps), task.state_count, orders(set())) == (10, 80, 1872)


@given(
    st.sets(st.sampled_from([*combinations("abcdefg", 2)]), max_size=12), st.permutations("abcdefg")
)
def test_states_are_counted_as_brute_force_counts_them(edges, names):
    task = Task(steps={name: {"needs": [a for a, b in edges if b == name]} for name in names})
    sets = [{*each} for size in range(8) for each in combinations(names, size)]
    stages = [done for done in sets if all(a in done for a, b in edges if b in done)]
    assert len(list_stages(task.before).done) == len(stages)
    assert task.state_count == sum(len(ready(task, done)) for done in stages)


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ("{a: {needs: b}, b: {needs: a}}", "a cycle, . needs . needs"),
        (
            "{boil: , pour: {needs: boyl}}",
            "steps.pour.needs: unknown step 'boyl'. Did you mean 'boil'",
        ),
        ("[a, b]", "give each step as 'name:'"),
        ("{pause: }", "rename it"),
        ("{a: {need: b}}", "Did you mean 'needs'"),
        (str({f"s{n}": {} for n in range(40)}), f"{40 * 2**39:,}.* exceed the limit"),
    ],
)
def test_a_faulty_file_is_refused_with_the_cause(tmp_path, steps, message):
    (file := tmp_path / "task.yaml").write_text(f"steps: {steps}")
    with pytest.raises(InputError, match=message):
        load_task(file)
