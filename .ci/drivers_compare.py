"""Sets reports of `parallax info --check --json` beside the first, and fails unless they agree with it."""
import argparse
import json
import math
import sys
from pathlib import Path
from typing import Any


def driver_of(report: dict[str, Any]) -> str:
    return f"{report['vendor']}, {report['renderer']}, {report['version']}"


def errors_in(report: dict[str, Any]) -> dict[str, float]:
    """NaN for a check that failed."""
    print(driver_of(report))
    for check in report["checks"]:
        if not check["passed"]:
            print(f"  {check['name']}: {check['fault']}")
    return {f"{check['name']} {check['path']}": check["error"] if check["passed"] else math.nan
            for check in report["checks"]}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reports", type=Path, nargs="+")
    parser.add_argument("--tolerance", type=float, required=True, help="as a share of the larger error")
    arguments = parser.parse_args()

    reports = [json.loads(path.read_text()) for path in arguments.reports]
    first, *others = map(errors_in, reports)
    if len(set(map(driver_of, reports))) < len(reports):
        sys.exit("Two of the reports are from the same driver")
    print(" " * 26, *(f"{path.stem:>14}" for path in arguments.reports))
    failed = False
    for name, expected in first.items():
        errors = [expected, *(other[name] for other in others)]
        agree = all(math.isclose(error, expected, rel_tol=arguments.tolerance) for error in errors)
        print(f"{name:26}", *(f"{error:14.4f}" for error in errors), "" if agree else " FAILED")
        failed |= not agree
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
