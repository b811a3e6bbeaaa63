import nbformat
import pytest

from basketlab import InputError
from basketlab.coursework.handout import without_solutions, write_handout
from basketlab.coursework.notebooks import read_cells, rubric_of


@pytest.mark.parametrize(
    "source",
    [
        "# BEGIN SOLUTION\nsecret",
        "secret\n# END SOLUTION",
        "# BEGIN SOLUTION\n# BEGIN SOLUTION\nsecret\n# END SOLUTION",
        "### begin solution\nsecret\n### end solution",
        "secret = 1  # BEGIN SOLUTION",
        "task(secret, marks=1)",
        "coursework.task(secret, marks=1)",
    ],
)
def test_a_slip_that_would_leak_a_solution_is_refused(source, write_notebook, tmp_path):
    with pytest.raises(InputError, match="[Cc]ell 2"):
        without_solutions(read_cells(write_notebook(tmp_path / "a.ipynb", ["pass", source])))


def test_an_existing_file_is_left_alone(instructor):
    before = instructor.read_bytes()
    with pytest.raises(InputError, match="exists"):
        write_handout(instructor, instructor)
    assert instructor.read_bytes() == before


def test_the_rubric_is_read_from_its_table(instructor, write_notebook, tmp_path):
    assert rubric_of(read_cells(instructor)) == {"Argument": 4, "Style": 1.5}
    prose = write_notebook(tmp_path / "a.ipynb", [("markdown", "rubric", "Argument: 4 marks")])
    with pytest.raises(InputError, match="rubric needs rows"):
        rubric_of(read_cells(prose))


@pytest.mark.slow
def test_the_copy_keeps_no_solution_output_or_metadata(instructor, tmp_path):
    notebook = nbformat.read(instructor, 4)
    notebook.metadata["widgets"] = {"state": "secret"}
    notebook.cells[4].outputs = [nbformat.v4.new_output("stream", text="secret")]
    notebook.cells[5].attachments = {"plot.png": {"image/png": "secret"}}
    nbformat.write(notebook, tmp_path / "run.ipynb")
    write_handout(tmp_path / "run.ipynb", tmp_path / "copy.ipynb")
    text = (tmp_path / "copy.ipynb").read_text()
    nbformat.validate(nbformat.reads(text, 4))
    assert not [word for word in ("secret", "poisson", "axis", "symmetry") if word in text]
    assert text.count("    raise NotImplementedError") == 2
    assert "Your answer here" in text


@pytest.mark.slow
@pytest.mark.parametrize(
    ("last_cell", "message"),
    [
        ("def item_counts(matrix): return matrix.sum(axis=0)", "give away item-counts"),
        ("1 / 0", "Cell 8 .* ZeroDivisionError"),
    ],
)
def test_a_faulty_source_makes_no_copy(
    last_cell, message, instructor_cells, write_notebook, tmp_path
):
    source = write_notebook(tmp_path / "a.ipynb", [*instructor_cells, last_cell])
    with pytest.raises(InputError, match=message):
        write_handout(source, tmp_path / "copy.ipynb")
    assert not (tmp_path / "copy.ipynb").exists()
