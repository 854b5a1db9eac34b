"""What the columns of a table are taken to be."""

import pytest

from tests.files.samples import cells, names, written


@pytest.mark.parametrize(
    ("content", "target", "features"),
    [
        ("class,a,b\nx,1.5,2\ny,2.5,1\n", "class", ["a", "b"]),
        ("a,b,Label,c\n1.5,2,0,3\n2.5,1,1,4\n", "Label", ["a", "b", "c"]),
        ("a,b,c,Remarks\n1.5,2,u,checked\n2.5,1,v,late\n", "c", ["a", "b"]),
        ("x,y,z\n1.5,2,0\n2.5,1,1\n", "z", ["x", "y"]),
        ("y,x1,x2\n1.5,2,0\n2.5,1,1\n", "y", ["x1", "x2"]),
        ("x,y\n0,1\n1,1\n2,-1\n3,1\n4,1\n", "y", ["x"]),
        ("编号,密度,含糖率,好瓜\n1,0.6,0.4,是\n2,0.7,0.3,否\n", "好瓜", ["密度", "含糖率"]),
        ("PassengerId,Survived,Age,Fare\n7,0,22,7.25\n9,1,38,71.2\n", "Survived", ["Age", "Fare"]),
        (",a,b,c\n0,1.5,2,u\n1,2.5,1,v\n2,1,1,u\n3,0,1,v\n", "c", ["a", "b"]),
        ("a,b,c,sample_id\n1.5,2,u,10\n2.5,1,v,11\n", "c", ["a", "b"]),
        ('"a" "b" "c"\n"1" 1.5 2 "u"\n"2" 2.5 1 "v"\n"3" 2 2 "v"\n"4" 0 1 "u"\n', "c", ["a", "b"]),
        (
            "outlook,wind,play\nsunny,weak,no\nrain,weak,yes\nsunny,strong,no\n",
            "play",
            ["outlook", "wind"],
        ),
        ("sunny,weak,no\nrain,weak,yes\nsunny,strong,no\n", "y", ["x₁", "x₂"]),
    ],
)
def test_the_first_guess_at_roles(read, content, target, features):
    dataset = read(content)
    assert (dataset.target.name, names(dataset, dataset.features)) == (target, features)


def test_plus_and_minus_are_classes_and_plus_is_the_positive_one(read):
    dataset = read("a,b,c\n1,-,+\n2,3.5,-\n3,4,+\n")
    assert cells(dataset) == [[1, None, "+"], [2, 3.5, "-"], [3, 4, "+"]]
    assert dataset.target.values == ("-", "+")


def test_short_codes_keep_their_case_and_codes_with_a_word_are_categories(read):
    dataset = read("gene,doors,c\nAA,2,u\nAa,4,v\naa,more,u\nAA,more,v\nAa,2,u\n")
    assert [column.values for column in dataset.columns[:2]] == [
        ("AA", "Aa", "aa"),
        ("2", "4", "more"),
    ]


def test_the_axes_spread_the_points_and_near_unique_columns_are_set_aside(read):
    rows = [
        [61634 + k * k, 0, k % 3, k * 7 % 60, f"C{k}" * (k % 3 == 0), k * 0.37 % 9, k % 2]
        for k in range(400)
    ]
    dataset = read(written(rows))
    assert (dataset.axes, dataset.features) == ((3, 5), [1, 2, 3, 5])


def test_typing_over_a_misspelling_removes_it_but_listed_values_stay(read):
    sky = read("sky,play\nsunny,no\nsuny,yes\nrain,no\n").columns[0].typed(1, "sunny")
    assert (sky.values, sky.cells.tolist()) == (("sunny", "rain"), [0, 0, 1])
    listed = sky.with_values(["snow", "rain", "sunny"]).typed(2, "rian").typed(2, "sunny")
    assert (listed.values, listed.cells.tolist()) == (("snow", "rain", "sunny"), [2, 2, 2])
