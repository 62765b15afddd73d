"""Schemathesis over the OpenAPI document."""

import os
import subprocess
import sys
from pathlib import Path

EXAMPLES = os.environ.get("ASKBACK_FUZZ_EXAMPLES", "5")
CHECKS = "not_a_server_error,status_code_conformance,response_schema_conformance"


def test_no_request_causes_a_server_error_or_a_reply_that_is_not_documented(server, tmp_path):
    token = server.token("eve", "expert")
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/openapi.json", "--checks", CHECKS]
    command += ["--header", f"Authorization: Bearer {token}", "--seed", "0", "--max-examples", EXAMPLES]
    command += ["--phases", "fuzzing" if EXAMPLES == "5" else "coverage,fuzzing,stateful", "--request-timeout", "300"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    print(result.stdout)
    assert result.returncode == 0
