"""A script's results as JUnit XML."""

import re
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from najimi.scripts.runner import PlayedTurn
from najimi.text.length import clip

_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def junit(name: str, results: Sequence[PlayedTurn]) -> str:
    suites = Element("testsuites")
    suite = SubElement(
        suites,
        "testsuite",
        name=name,
        tests=str(len(results)),
        failures=str(sum(bool(result.failures) for result in results)),
        time=f"{sum(result.seconds for result in results):.2f}",
    )
    for result in results:
        title = f"turn {result.number}: {clip(result.say, 80)}"
        case = SubElement(suite, "testcase", classname=name, name=title, time=str(result.seconds))
        if result.failures:
            failure = SubElement(case, "failure", message=result.failures[0])
            failure.text = "\n".join(result.failures)
        SubElement(case, "system-out").text = result.reply
    indent(suites)
    return _NOT_XML.sub("\ufffd", tostring(suites, encoding="unicode"))
