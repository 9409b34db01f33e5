"""Cases as JUnit XML, with a test suite for each contract."""

from __future__ import annotations

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from envelopegen.findings import Finding
from envelopegen.runs.verify.cases import Case


def junit_xml(cases: Sequence[Case], others: Sequence[Finding]) -> str:
    """`others` are errors outside any case, such as low coverage."""
    root = Element("testsuites", name="envelopegen verify")
    suites: dict[str, Element] = {}

    def add(suite: str, findings: Sequence[Finding], **attributes: str) -> None:
        if suite not in suites:
            suites[suite] = SubElement(root, "testsuite", name=_legal(suite))
        legal = {name: _legal(value) for name, value in attributes.items()}
        test = SubElement(suites[suite], "testcase", legal)
        text = "\n".join(_legal(str(finding)) for finding in findings)
        if errors := [finding for finding in findings if finding.severity == "error"]:
            rule, message = errors[0].rule, _legal(errors[0].message)
            SubElement(test, "failure", type=rule, message=message).text = text
        elif text:
            SubElement(test, "system-out").text = text

    for subject, findings, _, seconds in cases:
        name = subject.contract.name
        group = f"{name}.{subject.command}"
        add(name, findings, classname=group, name=str(subject), time=f"{seconds:.3f}")
    for finding in others:
        add("envelopegen", [finding], classname="envelopegen", name=finding.rule)
    for element in (root, *suites.values()):
        element.set("tests", str(len(element.findall(".//testcase"))))
        element.set("failures", str(len(element.findall(".//failure"))))
        element.set("errors", "0")
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, "unicode")}\n'


def _legal(text: str) -> str:
    """XML cannot hold most control characters, even as references."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
