# No handout of its own, so the exercise list can keep its solution hidden.
kind: diagnostic
publish: false
statement: Um exame antidoping é aplicado a todos os atletas de um torneio. Os números são fictícios.
labels: {states: [dopado, limpo], unit: atletas}
prevalence: 4%
test: {sensitivity: 0.95, specificity: 0.97}
sequences: ["++"]
