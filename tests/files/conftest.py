"""Reading a table that a test writes."""

import pytest

from explorer.files import tables
from explorer.files.choices import Choices
from explorer.files.jobs import finished


@pytest.fixture
def read(tmp_path):
    def reader(content, name="表格.csv", **choices):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return finished(tables.read_table(path, Choices(**choices))).dataset

    return reader
