kind: discrete
title: Um filtro de spam
statement: >
  Chega uma mensagem com a palavra “grátis”, um link encurtado e o nome do destinatário. Apagar uma
  mensagem legítima é muito pior do que entregar um spam. Os números são fictícios.
states: {spam: 40%, legítima: 60%}
evidence:
  “grátis”: {spam: 0.3, legítima: 0.02}
  link encurtado: {spam: 0.5, legítima: 0.1}
  nome do destinatário: {spam: 0.1, legítima: 0.7}
losses:
  entregar: {spam: 1, legítima: 0}
  apagar: {spam: 0, legítima: 20}
