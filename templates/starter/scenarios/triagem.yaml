# yaml-language-server: $schema=../.vscode/reportgen.schema.json
kind: diagnostic
title: Um teste de triagem
prevalence: 2%
test: {sensitivity: 0.9, specificity: 0.8}
sequences: ["++", "+++"]
