def attach_fixes(findings, analysis):
    return findings
