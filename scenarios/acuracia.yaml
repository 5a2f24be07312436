kind: accuracy
title: Avaliando um teste rápido
statement: >
  Um teste rápido foi aplicado a pessoas com e sem a doença, recrutadas à parte. Ele será usado em
  uma população com prevalência de {prevalence%}. Os números são fictícios.
counts: {tp: 670, fn: 74, fp: 202, tn: 640}
design: case-control
prevalence: 5%
