import pytest
from support import cases

from maycrawl import audit, parse


@pytest.mark.parametrize("case", cases("audit"), ids=lambda case: case["id"])
def test_shared_case(case):
    findings = audit(parse(case["robots"]))
    if "finding" in case:
        [found] = [finding for finding in findings if finding.id == case["finding"]]
        assert found.severity == case["severity"]
        assert "line" not in case or case["line"] in found.lines
    assert not {finding.id for finding in findings} & set(case.get("absent", []))
    if case.get("nothing_above_info"):
        assert {finding.severity for finding in findings} <= {"info"}
