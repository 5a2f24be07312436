kind: diagnostic
title: Inspeção de soldas por ultrassom
statement: >
  Em uma fábrica, {prevalence%} das soldas têm uma trinca. O ultrassom reprova {test.sensitivity%}
  das soldas trincadas e aprova {test.specificity%} das boas. Os números são fictícios.
labels:
  condition: trinca
  results: [reprovada, aprovada]
  unit: soldas
  actions: [refazer, liberar]
  symbol: T
prevalence: 15%
test: {sensitivity: 0.96, specificity: 0.92}
population: 500
losses: {false_negative: 40, false_positive: 3}
sections: [problem, icons, tables, theorem, curves, decision]
