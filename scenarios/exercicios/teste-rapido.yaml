# For practice in the exercise list, with numbers that no exam draws.
kind: diagnostic
publish: false
statement: Um teste rápido de gripe é aplicado a quem chega com febre a um posto. Os números são fictícios.
prevalence: 20%
test: {sensitivity: 0.75, specificity: 0.92}
